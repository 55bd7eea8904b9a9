// SPDX-License-Identifier: BSD-3-Clause
// Shows the running case another machine's sysfs and cpuinfo. The kernel stays the host's.
#ifndef CTESTS_FAKE_MACHINE_H
#define CTESTS_FAKE_MACHINE_H

// Lays files, given as "PATH=TEXT" up to a NULL, over a directory. Skips where it cannot mount.
void fake_directory(const char *directory, const char *const files[]);

// Each must come before the case's first call into libevfit, which reads the machine once.
void fake_intel(void);
void fake_hybrid(void);
void fake_amd(void);
void fake_arm(void);
void fake_s390(void);
void fake_no_pmu(void);

#endif
