# SPDX-License-Identifier: BSD-3-Clause
# The sources of libevfit. Each folder includes only those above it.

include_HEADERS += src/evfit.h
noinst_HEADERS += src/evfit_private.h
EXTRA_DIST += src/libevfit.map

src_libinternal_la_SOURCES =

src_libinternal_la_SOURCES += \
	src/base/array.h \
	src/base/error.c \
	src/base/error.h \
	src/base/json.c \
	src/base/process.c \
	src/base/process.h \
	src/base/linux_abi.h \
	src/base/request.h \
	src/base/text.c \
	src/base/text.h \
	src/base/version.c

src_libinternal_la_SOURCES += \
	src/machine/core_pmu.c \
	src/machine/cpu.c \
	src/machine/cpu.h \
	src/machine/pmu.c \
	src/machine/pmu.h \
	src/machine/pmu_terms.c \
	src/machine/pmu_terms.h \
	src/machine/rank.c \
	src/machine/settings.c

src_libinternal_la_SOURCES += \
	src/event/breakpoint.c \
	src/event/definition.c \
	src/event/definition.h \
	src/event/draft.c \
	src/event/draft.h \
	src/event/event.c \
	src/event/event.h \
	src/event/formula.c \
	src/event/formula.h \
	src/event/generic.c \
	src/event/generic.h \
	src/event/libpfm.c \
	src/event/libpfm.h \
	src/event/modifiers.c \
	src/event/modifiers.h \
	src/event/parse.c \
	src/event/pmu_syntax.c \
	src/event/recipe.c \
	src/event/recipe.h \
	src/event/tracepoint.c

src_libinternal_la_SOURCES += \
	src/policy/access.c \
	src/policy/access.h \
	src/policy/cpumf.c \
	src/policy/cpumf.h \
	src/policy/diagnose.c \
	src/policy/diagnose.h \
	src/policy/fit.c \
	src/policy/kernel.c \
	src/policy/kernel.h \
	src/policy/memo.c \
	src/policy/memo.h \
	src/policy/notes.c \
	src/policy/policy.c \
	src/policy/policy.h \
	src/policy/record.c \
	src/policy/record.h \
	src/policy/render.c \
	src/policy/rules.c \
	src/policy/rules.h \
	src/policy/search.c \
	src/policy/search.h \
	src/policy/vetoes.c \
	src/policy/vetoes.h

src_libinternal_la_SOURCES += \
	src/ring/registers.h \
	src/ring/ring.c \
	src/ring/ring.h \
	src/ring/user_page.h

src_libinternal_la_SOURCES += \
	src/count/decision.c \
	src/count/group.c \
	src/count/group.h \
	src/count/layout.c \
	src/count/layout.h \
	src/count/overflow.c \
	src/count/place.c \
	src/count/run.c \
	src/count/set.c \
	src/count/set.h \
	src/count/tally.c \
	src/count/tally.h \
	src/count/trial.c

src_libinternal_la_SOURCES += \
	src/sample/budget.c \
	src/sample/budget.h \
	src/sample/data_source.c \
	src/sample/data_source.h \
	src/sample/decode.c \
	src/sample/decode.h \
	src/sample/drain.c \
	src/sample/explain.c \
	src/sample/family.c \
	src/sample/family.h \
	src/sample/labels.c \
	src/sample/layout.c \
	src/sample/method.c \
	src/sample/method.h \
	src/sample/method_probe.c \
	src/sample/offer.h \
	src/sample/offers.c \
	src/sample/offers.h \
	src/sample/procfs.c \
	src/sample/procfs.h \
	src/sample/rearm.c \
	src/sample/rearm.h \
	src/sample/sampler.c \
	src/sample/sampler.h \
	src/sample/source.c \
	src/sample/source.h \
	src/sample/spec.c \
	src/sample/spec.h \
	src/sample/stream.c \
	src/sample/stream.h

src_libinternal_la_SOURCES += \
	src/catalog/list.c \
	src/catalog/memory.c \
	src/catalog/probe.c
