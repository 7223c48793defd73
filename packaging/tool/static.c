// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into the static rdma. To look up a user's name, glibc would load the NSS
 * modules of whichever system it runs on, and those of another glibc can crash it.
 * So read only /etc/passwd.
 */

#include <nss.h>

static void __attribute__((constructor)) use_only_files(void)
{
	__nss_configure_lookup("passwd", "files");
}
