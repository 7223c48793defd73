// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * storage.c	Storage clients that have lost their server
 *
 * Between two attempts to reconnect, such a client has no cm_id, and so is in no
 * table. Its state is in sysfs. Make up a row for it, which has no cm-idn.
 */

#include <glob.h>

#include "proc/sysfs.h"
#include "check/check.h"

#define TEXT_SIZE 512
#define NFS_TRANSPORTS "/sys/kernel/sunrpc/xprt-switches/*/xprt-*-rdma"
#define NFS_TCP_PORT 2049

struct client {
	char label[TEXT_SIZE], host[TEXT_SIZE];
	unsigned int port;
};

static bool reads(const char *dir, const char *file, const char *wanted)
{
	char text[TEXT_SIZE];

	return sysfs_read(text, sizeof(text), "%s/%s", dir, file) &&
	       !strcmp(text, wanted);
}

/* Each of these returns true if the client in @dir uses RDMA and is cut off. */

static bool nvme_is_lost(const char *dir, struct client *client)
{
	char address[TEXT_SIZE];

	/* A controller has no id until its first connect has succeeded. */
	if (!reads(dir, "transport", "rdma") || !reads(dir, "state", "connecting") ||
	    reads(dir, "cntlid", "0"))
		return false;

	strlcpy(client->label, strrchr(dir, '/') + 1, TEXT_SIZE);
	return sysfs_read(address, sizeof(address), "%s/address", dir) &&
	       sscanf(address, "traddr=%63[^,%%],trsvcid=%u", client->host,
		      &client->port) > 0;
}

/* @dir is that of the session's connection. */
static bool iser_is_lost(const char *dir, struct client *client)
{
	char port[TEXT_SIZE] = "", path[PATH_MAX], *found;
	unsigned int session, host;
	bool is_iser;

	found = realpath(dir, NULL);
	is_iser = found && strstr(found, "/host") &&
		  sscanf(strstr(found, "/host"), "/host%u/session%u", &host,
			 &session) == 2 &&
		  sprintf(path, "/sys/class/scsi_host/host%u", host) &&
		  reads(path, "proc_name", "iscsi_iser");
	free(found);
	if (!is_iser)
		return false;

	sprintf(path, "/sys/class/iscsi_session/session%u", session);
	sprintf(client->label, "session%u", session);
	sysfs_read(port, sizeof(port), "%s/persistent_port", dir);
	client->port = atoi(port);
	return (reads(path, "state", "FAILED") || reads(path, "state", "FREE")) &&
	       sysfs_read(client->host, TEXT_SIZE, "%s/persistent_address", dir);
}

static bool srp_is_lost(const char *dir, struct client *client)
{
	snprintf(client->label, TEXT_SIZE, "host%d", atoi(strrchr(dir, '-') + 1));
	return reads(dir, "state", "blocked") || reads(dir, "state", "fail-fast");
}

/* Returns the port of an NFSv4 server at @host, other than TCP's, or 0. */
static unsigned int nfs4_port(const char *host)
{
	char servers[16384], key[64] = "\nv4 ", *found;
	struct res_addr addr;
	int i;

	if (!res_addr_parse_host(host, &addr) ||
	    !sysfs_read(servers, sizeof(servers), "/proc/fs/nfsfs/servers"))
		return 0;

	for (i = addr.family == AF_INET ? 12 : 0; i < 16; i++)
		sprintf(strchr(key, '\0'), "%02x", addr.host.s6_addr[i]);
	strcat(key, " ");

	for (found = servers; (found = strstr(found, key)); found++) {
		unsigned int port = strtoul(found + strlen(key), NULL, 16);

		if (port && port != NFS_TCP_PORT)
			return port;
	}
	return 0;
}

static bool nfs_is_connected(const char *host)
{
	char state[TEXT_SIZE];
	bool found = false;
	glob_t dirs;
	size_t i;

	if (glob(NFS_TRANSPORTS, 0, NULL, &dirs))
		return false;

	for (i = 0; i < dirs.gl_pathc && !found; i++)
		found = reads(dirs.gl_pathv[i], "dstaddr", host) &&
			sysfs_read(state, sizeof(state), "%s/xprt_state",
				   dirs.gl_pathv[i]) &&
			strstr(state, "CONNECTED");
	globfree(&dirs);
	return found;
}

/* NFSv3 closes a connection that is idle. NFSv4 never is, as it renews its lease. */
static bool nfs_is_lost(const char *dir, struct client *client)
{
	char state[TEXT_SIZE];

	if (!sysfs_read(state, sizeof(state), "%s/xprt_state", dir) ||
	    !sysfs_read(client->host, TEXT_SIZE, "%s/dstaddr", dir) ||
	    nfs_is_connected(client->host))
		return false;

	snprintf(client->label, TEXT_SIZE, "nfs/%.64s", client->host);
	client->port = nfs4_port(client->host);
	return client->port || strstr(state, "CONNECTING");
}

static const struct {
	const char *module, *dirs;
	bool (*is_lost)(const char *dir, struct client *client);
} users[] = {
	{ "nvme_rdma", "/sys/class/nvme/nvme*", nvme_is_lost },
	{ "ib_iser", "/sys/class/iscsi_connection/connection*", iser_is_lost },
	{ "ib_srp", "/sys/class/srp_remote_ports/port-*", srp_is_lost },
	{ "rpcrdma", NFS_TRANSPORTS, nfs_is_lost },
};

static void emit(struct res_query *query, struct res_sink *sink, const char *module,
		 const struct client *client)
{
	struct res_row row = { query, .dev_idx = RES_NO_DEV };
	struct res_addr server = { .port = client->port };
	struct res_builder builder = {};

	res_builder_start(&builder, NULL);
	mnl_attr_put(builder.nlh, RES_ATTR(RES_DIAG), 0, "");
	mnl_attr_put_u8(builder.nlh, RES_ATTR(RES_OWNER), RDMA_NL_RES_OWNER_KERNEL);
	mnl_attr_put_u8(builder.nlh, RES_ATTR(RES_CM_PHASE), RDMA_NL_CM_PHASE_CONNECTING);
	mnl_attr_put_strz(builder.nlh, RES_ATTR(RES_KERN_NAME), module);
	mnl_attr_put_strz(builder.nlh, RES_ATTR(RES_LABEL), client->label);
	if (res_addr_parse_host(client->host, &server))
		res_addr_put(builder.nlh, RES_ATTR(RES_DST_ADDR), &server);

	res_builder_finish(&builder, &row);
	sink->row(sink, &row);
	res_builder_free(&builder);
}

/* Passes a row of the cm_id table to @sink for each client that is cut off. */
void check_storage(struct res_query *query, struct res_sink *sink)
{
	size_t user, i;
	glob_t dirs;

	for (user = 0; user < ARRAY_SIZE(users); user++) {
		if (glob(users[user].dirs, 0, NULL, &dirs))
			continue;

		for (i = 0; i < dirs.gl_pathc; i++) {
			struct client client = {};

			if (users[user].is_lost(dirs.gl_pathv[i], &client))
				emit(query, sink, users[user].module, &client);
		}
		globfree(&dirs);
	}
}
