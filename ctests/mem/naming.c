// SPDX-License-Identifier: BSD-3-Clause
// Short names, the variables that source lines give, and which files make a run.
#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "mem/record/names.h"
#include "mem/record/variables.h"
#include "mem/report/runs.h"
#include "support.h"

#define SECOND UINT64_C(1000000000)

static void names_lose_their_arguments(void)
{
	static const char *const pairs[][2] = {
		{ "main (a.c:1)", "main (a.c:1)" },
		{ "ns::Grid::Grid(int) (a.cc:2)", "ns::Grid::Grid (a.cc:2)" },
		{ "void solve<Matrix<double, ((3)>(2))> >(Matrix<double>&) (a.cc:3)",
		  "solve (a.cc:3)" },
		{ "Vector<int>::size() const", "Vector::size" },
		{ "(anonymous namespace)::run(void (*)(int))", "run" },
		{ "main::{lambda(int)#1}::operator()(int) const", "main::{lambda#1}::operator()" },
		{ "bool operator< <A>(A, A)", "operator<" },
		{ "A::operator->() const", "A::operator->" },
		{ "operator new[](unsigned long)", "operator new[]" },
		{ "_umath.cpython-311-x86_64-linux-gnu.so+0x10", "_umath+0x10" },
		{ "table[abi:cxx11]", "table" },
		{ "code outside any file", "code outside any file" },
		{ "copy(int) (a (1).c:4), in memcpy", "copy (a (1).c:4), in memcpy" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		char *name = short_name(pairs[i][0]);

		assert_string_equal(name, pairs[i][1]);
		free(name);
	}
}

static void only_a_pool_s_growth_makes_a_pool(void)
{
	assert_true(is_pool("a.out", "arena_alloc"));
	assert_true(is_pool("a.out", "MemoryPoolGrow"));
	assert_true(is_pool("cc1", "_Z18ggc_internal_allocmPFvPvEmm"));
	assert_false(is_pool("a.out", "arena_create"));
	assert_false(is_pool("a.out", "thread_pool_alloc"));
	assert_false(is_pool("a.out", "max_pool_forward"));
	assert_false(is_pool("a.out", "allocate"));
}

// In each, @ stands before the column that a compiler gives. A leading ^ means that it is returned.
static void c_lines_name_their_variables(void)
{
	static const char *const pairs[][2] = {
		{ "double *u = @malloc(n);", "u" },
		{ "grid->rows[i + 1] =\r\n\t(double *)@calloc(n, 8); // x = y", "grid->rows[i+1]" },
		{ "(*A)->values = new double[n@];", "(*A)->values" },
		{ "this->p = static_cast<T *>(malloc@(n));", "p" },
		{ "int *a = malloc(1), *b = @malloc(2);", "b" },
		{ "if (!(p = @malloc(n))) return -1;", "p" },
		{ "if (@posix_memalign((void **)&s.cells, 64, n))", "s.cells" },
		{ "{ std::vector<std::pair<int, int>> a(n), b(n@);", "b" },
		{ "{ std::vector<int> @table(n);", "table" },
		{ "Grid(int n) : x(n), y(n@) {}", "y" },
		{ "{ mesh.nodes.resize@(n);", "mesh.nodes" },
		{ "{ void *p = operator new(n@);", "p" },
		{ "{ char *p = @malloc(n);\n\tif (!p) return NULL;\n\treturn (T *)p;\n}", "^p" },
		{ "{ char *p = @malloc(n);\n}\nint f(int p) { return p; }", "p" },
		{ "{ return (T *)@malloc(n); }", "^" },
		{ "{ index[key(i)@] = i;", "index" },
		{ "{ long *slot = &grid.rows[keys[i]@];", "grid.rows" },
		{ "{ cells = new (std::nothrow) ns::Cell[n@];", "cells" },
		{ "{ @this->counts[word]++;", "counts" },
		{ "{ Node *node = new Node{ 0, key @};", "node" },
		{ "{ count = fill(@malloc(n));", "" },
		{ "{ x = 1; use(a, @malloc(n));", "" },
		{ "{ puts(\"a = \"); /* b = */ @grow(n);", "" },
		{ "{ if (p == @lookup(n))", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		char *text = strdup(pairs[i][0]), *call = strchr(text, '@');
		const bool is_returned = *pairs[i][1] == '^';

		memmove(call, call + 1, strlen(call));

		const struct variable variable = c_variable(text, call);

		assert_string_equal(variable.name ? variable.name : "", pairs[i][1] + is_returned);
		assert_int_equal(variable.is_returned, is_returned);
		free(variable.name);
		free(text);
	}
}

static void fortran_statements_name_theirs(void)
{
	static const struct {
		const char *text;
		size_t call, calls;
		const char *name;
	} statements[] = {
		{ "ALLOCATE(mesh%cells(i)%u(0:n, m), STAT=error)", 2, 2, "mesh%cells(i)%u" },
		{ "allocate(real(8) :: u(n), v(size(u)), w(n)) ! allocate(x)", 2, 3, "v" },
		{ "allocate(u(n), & ! first\r\n  & v(n))", 2, 2, "v" },
		{ "      allocate(u(n),\n     &  v(n))", 1, 2, "u" },
		{ "deallocate(u); allocate(node)", 1, 1, "node" },
		{ "allocate(u(n), v(n))", 3, 3, "" },
		{ "u = pack(v, w)", 1, 1, "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(statements); i++) {
		const char *text = statements[i].text, *last = strrchr(text, '\n');
		char *name = fortran_variable(text, last ? last + 1 : text, statements[i].call,
					      statements[i].calls)
				     .name;

		assert_string_equal(name ? name : "", statements[i].name);
		free(name);
	}
}

static void any_text_gives_a_name_from_itself_or_none(void)
{
	static const char *const pieces[] = {
		"(", ")",  "[",	 "]", "<",	">",	    "{",      "}",	   "=",	     ",",
		";", "&",  "\n", " ", "\"",	"'",	    "\\",     "/*",	   "->",     ".",
		":", "::", "%",	 "x", "return", "operator", "resize", "allocate(", "     &", "\xff",
	};

	for (int round = 0; round < 20000; round++) {
		char buffer[256], *end = buffer;

		for (uint64_t count = 1 + random_below(20); count > 0; count--)
			end = stpcpy(end, pieces[random_below(ARRAY_SIZE(pieces))]);

		char *text = strdup(buffer);
		const char *last = strrchr(text, '\n');
		char *names[] = { short_name(text),
				  c_variable(text, text + random_below(strlen(text))).name,
				  fortran_variable(text, last ? last + 1 : text, 1, 1).name };

		for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
			assert_true(!names[i] || strlen(names[i]) <= strlen(text));
			free(names[i]);
		}
		free(text);
	}
}

static run_files files;

// Its path is the run that it must end up in.
static void add(const char *run, bool has_samples, uint64_t rank, uint64_t from, uint64_t to,
		uint64_t launch)
{
	*APPEND(&files) = (struct run_file){ run,	    "app",	     has_samples,
					     from * SECOND, to * SECOND,     1,
					     rank,	    launch * SECOND, 0 };
}

static void check_runs(size_t count)
{
	assert_int_equal(number_runs(&files), count);
	for (size_t i = 0; i < files.count; i++)
		assert_int_equal(files.items[i].run, *files.items[i].path - '0');
}

static void a_run_that_lost_a_rank_takes_none_from_the_next(void)
{
	add("1", true, 0, 10, 20, 10);
	add("2", true, 1, 21, 30, 21);
	add("2", true, 0, 22, 30, 22);
	add("3", true, 2, 31, 40, 31);
	check_runs(3);
}

static void brief_ranks_may_miss_each_other_by_a_little(void)
{
	add("1", true, 2, 10, 10, 10);
	add("1", true, 0, 13, 13, 13);
	add("2", true, 0, 14, 14, 14);
	add("3", true, 1, 20, 20, 20);
	check_runs(3);
}

static void counts_go_with_their_own_run(void)
{
	add("1", true, MISSING, 10, 20, 10);
	add("1", false, MISSING, 11, 12, 10);
	add("2", true, MISSING, 15, 30, 15);
	add("2", false, 0, 16, 17, 15);
	add("1", false, MISSING, 18, 19, 10);
	add("3", false, MISSING, 40, 50, 0);
	add("3", false, MISSING, 41, 42, 0);
	add("4", false, MISSING, 51, 60, 0);
	check_runs(4);
}

static const struct test_case cases[] = {
	TEST(names_lose_their_arguments, AS_CALLER),
	TEST(only_a_pool_s_growth_makes_a_pool, AS_CALLER),
	TEST(c_lines_name_their_variables, AS_CALLER),
	TEST(fortran_statements_name_theirs, AS_CALLER),
	TEST(any_text_gives_a_name_from_itself_or_none, AS_CALLER),
	TEST(a_run_that_lost_a_rank_takes_none_from_the_next, AS_CALLER),
	TEST(brief_ranks_may_miss_each_other_by_a_little, AS_CALLER),
	TEST(counts_go_with_their_own_run, AS_CALLER),
};

TEST_MAIN(cases)
