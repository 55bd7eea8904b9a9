# SPDX-License-Identifier: BSD-3-Clause
# `make lint`: clang-format, shellcheck and clang-tidy on every file that git tracks.

in_git = $(shell git -C $(srcdir) $1)
shell_files = $(sort $(call in_git,ls-files '*.sh') $(call in_git,grep -lE '^.!/bin/(ba)?sh$$'))
# A kernel module compiles only inside the kernel's build.
tidy_files = $(filter-out $(call in_git,grep -l '<linux/module.h>'),$(call in_git,ls-files '*.c'))

tidy = clang-tidy --quiet $(abs_srcdir)/$*
# One set of flags serves all files: those of every target together.
tidy_flags = -std=gnu11 -fopenmp -I. \
	$(foreach name,$(filter %_CPPFLAGS,$(.VARIABLES)),$($(name))) \
	$(patsubst -I%,-isystem %,$(filter -I%,$(shell mpicc -show 2>/dev/null)))

.PHONY: lint lint-format lint-shell lint-tidy
lint: lint-format lint-shell lint-tidy

lint-format:
	$(AM_V_at)cd $(srcdir) && clang-format --dry-run --Werror $(call in_git,ls-files '*.[ch]')

lint-shell:
	$(AM_V_at)cd $(srcdir) && shellcheck --external-sources --source-path=SCRIPTDIR $(shell_files)

lint-tidy: $(BUILT_SOURCES)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) -k --output-sync $(tidy_files:%=tidy/%)

# `make tidy/src/base/error.c` checks one file.
tidy/%:
	$(AM_V_at)$(if $(filter components/%,$*),$(MAKE) $(in_papi) out-tidy TIDY='$(tidy)', \
		$(tidy) -- $(tidy_flags))
