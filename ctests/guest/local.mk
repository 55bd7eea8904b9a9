# SPDX-License-Identifier: BSD-3-Clause
# Tests in emulated guests.
