/* SPDX-License-Identifier: BSD-3-Clause */
/* Opens, starts and reads one sampled kernel event. */
#include "sample/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"

int stream_open(struct stream *stream, const struct part *part, const struct target *target)
{
	int helper = -1;

	*stream = (struct stream){ .part = part };

	const int status = policy_fit(&part->request, target, &stream->fit);

	if (status != EVFIT_OK)
		return status;
	if (stream->fit.helper != HELPER_NONE) {
		const struct fit form = policy_helper(&stream->fit);

		helper = policy_open_plain(&form, -1);
		if (helper < 0)
			return helper;
	}
	stream->fd = policy_open(&part->request, target, &stream->fit, helper);
	if (stream->fd < 0) {
		if (helper >= 0)
			close(helper);
		return stream->fd;
	}
	stream->leader = helper >= 0 ? helper : stream->fd;
	return EVFIT_OK;
}

void streams_close(struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++) {
		const struct stream *stream = &streams->list[i];

		close(stream->fd);
		if (stream->leader != stream->fd)
			close(stream->leader);
	}
	free(streams->list);
}

static int read_raw(const struct stream *stream, struct reading *reading)
{
	*reading = (struct reading){ 0 };
	return read(stream->fd, reading, sizeof(*reading)) < 0 ? refuse_errno(errno, "read")
							       : EVFIT_OK;
}

int stream_read(const struct stream *stream, struct reading *reading)
{
	const int status = read_raw(stream, reading);

	reading->count -= stream->at_start.count;
	reading->time_enabled -= stream->at_start.time_enabled;
	reading->time_running -= stream->at_start.time_running;
	/* The ring tells of a loss only once it has room again; the event's own count is prompt. */
	if (stream->fit.attr.read_format & PERF_FORMAT_LOST)
		reading->lost -= stream->at_start.lost;
	reading->lost += stream->lost;
	return status;
}

static int toggle(const struct stream *stream, unsigned long request)
{
	return ioctl(stream->leader, request, 0) == 0 ? EVFIT_OK : refuse_errno(errno, "ioctl");
}

int stream_start(struct stream *stream)
{
	const int status = read_raw(stream, &stream->at_start);

	if (status != EVFIT_OK)
		return status;
	stream->lost = 0;
	if (stream->at_start.count > 0 && stream->fit.attr.sample_period > 1)
		ioctl(stream->fd, PERF_EVENT_IOC_PERIOD, &stream->fit.attr.sample_period);
	return toggle(stream, PERF_EVENT_IOC_ENABLE);
}

int stream_stop(struct stream *stream)
{
	return toggle(stream, PERF_EVENT_IOC_DISABLE);
}
