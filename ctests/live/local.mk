# SPDX-License-Identifier: BSD-3-Clause
# Tests on the running kernel.
