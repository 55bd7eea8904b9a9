# SPDX-License-Identifier: BSD-3-Clause
# Tests on simulated machines.
