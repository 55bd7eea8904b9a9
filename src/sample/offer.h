/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * How a sampled program lets its sampler re-arm it by userfaultfd: only the program can make the
 * descriptor. All is inline, so that a preload library needs no libevfit.
 */
#ifndef EVFIT_SAMPLE_OFFER_H
#define EVFIT_SAMPLE_OFFER_H

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

/* Set it, in the sampled program's environment, to what evfit_rearm_socket() gives. */
#define OFFER_VARIABLE "EVFIT_REARM_SOCKET"
#define OFFER_NAME_MAX 64

union offer_control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int)) + CMSG_SPACE(sizeof(struct ucred))];
};

/* This flag is what lets an ordinary user have a userfaultfd. */
static inline int userfault_create(void)
{
	const int user_mode_only = 1;

	return (int)syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | user_mode_only);
}

/* An abstract address, which leaves no file behind. Returns its length. */
static inline socklen_t offer_address(const char *name, struct sockaddr_un *address)
{
	const size_t length = strnlen(name, OFFER_NAME_MAX);

	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	memcpy(address->sun_path + 1, name, length);
	return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}

static inline void offer_send(int channel, const char *name, int userfault)
{
	const struct timeval patience = { .tv_usec = 100000 };
	union offer_control control = { 0 };
	struct sockaddr_un address;
	const struct msghdr message = {
		.msg_name = &address,
		.msg_namelen = offer_address(name, &address),
		.msg_control = &control,
		.msg_controllen = CMSG_SPACE(sizeof(int)),
	};

	control.header.cmsg_level = SOL_SOCKET;
	control.header.cmsg_type = SCM_RIGHTS;
	control.header.cmsg_len = CMSG_LEN(sizeof(int));
	memcpy(CMSG_DATA(&control.header), &userfault, sizeof(int));
	setsockopt(channel, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	sendmsg(channel, &message, MSG_NOSIGNAL);
}

/*
 * Call this when a program starts, and in the child after each fork. It allocates nothing, keeps
 * no descriptor, and does nothing unless OFFER_VARIABLE is set.
 */
static inline void offer_rearming(void)
{
	const char *name = secure_getenv(OFFER_VARIABLE);
	const int saved_errno = errno;
	const int userfault = name && *name ? userfault_create() : -1;

	if (userfault >= 0) {
		const int channel = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

		if (channel >= 0) {
			offer_send(channel, name, userfault);
			close(channel);
		}
		close(userfault);
	}
	errno = saved_errno;
}

#endif
