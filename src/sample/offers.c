/* SPDX-License-Identifier: BSD-3-Clause */
/* Receives the userfaultfd of each sampled program. */
#include "sample/offers.h"

#include <stdatomic.h>

#include "base/process.h"
#include "sample/method.h"
#include "sample/offer.h"

static atomic_int channel = -1;
static char name[OFFER_NAME_MAX + 1];

/* Bound with no name, a socket gets a free abstract one from the kernel. */
static int open_channel(void)
{
	const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	const int on = 1;
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t length = sizeof(address);

	if (fd < 0)
		return -1;
	if (setsockopt(fd, SOL_SOCKET, SO_PASSCRED, &on, sizeof(on)) != 0 ||
	    bind(fd, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
	    getsockname(fd, (struct sockaddr *)&address, &length) != 0) {
		close(fd);
		return -1;
	}
	memcpy(name, address.sun_path + 1, OFFER_NAME_MAX);
	return fd;
}

const char *offers_listen(void)
{
	library_lock();
	if (channel < 0)
		channel = open_channel();
	library_unlock();
	return channel < 0 ? NULL : name;
}

int offers_fd(void)
{
	return channel;
}

void offers_forget(void)
{
	if (channel >= 0)
		close(channel);
	channel = -1;
}

/* Keeps the first descriptor of a message, and closes any more. */
static void take_descriptors(const struct cmsghdr *part, int *kept)
{
	for (size_t i = 0; CMSG_LEN((i + 1) * sizeof(int)) <= part->cmsg_len; i++) {
		int fd = -1;

		memcpy(&fd, CMSG_DATA(part) + i * sizeof(int), sizeof(int));
		if (*kept < 0)
			*kept = fd;
		else
			close(fd);
	}
}

bool offers_take(pid_t *pid, int *userfault)
{
	union offer_control control;
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };
	struct ucred sender = { .uid = (uid_t)-1 };
	int fd = -1;

	if (channel < 0 || recvmsg(channel, &message, MSG_CMSG_CLOEXEC) < 0)
		return false;
	for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part;
	     part = CMSG_NXTHDR(&message, part)) {
		if (part->cmsg_type == SCM_RIGHTS)
			take_descriptors(part, &fd);
		else if (part->cmsg_type == SCM_CREDENTIALS)
			memcpy(&sender, CMSG_DATA(part), sizeof(sender));
	}
	/* Anyone can write to an abstract socket. */
	if (fd >= 0 && (sender.uid != geteuid() || sender.pid <= 0)) {
		close(fd);
		fd = -1;
	}
	*pid = sender.pid;
	*userfault = userfault_prepare(fd);
	return true;
}
