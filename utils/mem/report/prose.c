/* SPDX-License-Identifier: BSD-3-Clause */
/* Text that grows by fprintf(). */
#include "prose.h"

#include "message.h"

FILE *prose_begin(struct prose *prose)
{
	prose->out = must(open_memstream(&prose->text, &prose->size));
	return prose->out;
}

char *prose_end(struct prose *prose)
{
	fclose(prose->out);
	return must(prose->text);
}
