# SPDX-License-Identifier: BSD-3-Clause
# PAPI's own tests, on evfit and on the stock component.
