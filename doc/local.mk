# SPDX-License-Identifier: BSD-3-Clause
# The manual, man pages and examples.
