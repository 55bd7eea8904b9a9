# SPDX-License-Identifier: BSD-3-Clause
# Tests of the installed product.
