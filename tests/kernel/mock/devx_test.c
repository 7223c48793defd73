// SPDX-License-Identifier: GPL-2.0
/* What NCCL and UCX do on mlx5, and what the rdma tool makes of it. */
#include "lib/restrack.h"

#include "common/control.h"
#include "common/ioctl.h"
#include "lib/diag.h"

/* As in module/devx.c */
enum { OBJECT = 0x1000, CREATE = 0x1000, DESTROY, OBJECT_HANDLE = 0x1000 };

static int64_t invoke(struct ibv_context *ctx, uint16_t method, uint32_t handle)
{
	return try_invoke(ctx, OBJECT, method,
			  &(struct ib_uverbs_attr){ .attr_id = OBJECT_HANDLE, .data = handle }, 1);
}

static char *read_all(FILE *pipe)
{
	char *text = calloc(1, 8192);

	must(pipe && text && fread(text, 1, 8191, pipe) < 8191);
	pclose(pipe);
	return text;
}

/* Returns what the tool prints, and then its status. */
static char *rdma(const char *args)
{
	return read_all(popen(format("$RDMA %s 2>&1; echo status $?", args), "r"));
}

TEST_F(once, object_of_a_driver_is_counted_and_is_no_empty_success)
{
	struct ibv_context *ctx;
	struct softdev dev;
	const char *qps;
	int64_t handle;

	mock_load("rdma_mock_devx", "");
	ASSERT_EQ(0, softdev_add(&dev, SOFTDEV_RXE, NULL));
	qps = format("res show qp dev %s dst-addr 192.0.2.9", dev.name);
	ctx = new_context(&dev);
	EXPECT_STREQ("status 0\n", rdma(qps));

	ASSERT_LE(0, invoke(ctx, CREATE, 0));
	handle = invoke(ctx, CREATE, 0);
	ASSERT_LE(0, handle);
	EXPECT_NE(NULL, strstr(rdma(format("-d res show ctx dev %s", dev.name)),
			       " mr-pinned 8192 mr-pinned-peak 8192 unlisted 2 unlisted-qp 2 "));
	EXPECT_NE(NULL, strstr(rdma(qps), "Error: Left out 2 objects"));
	EXPECT_NE(NULL, strstr(rdma(qps), "status 1\n"));

	ASSERT_LE(0, invoke(ctx, DESTROY, handle));
	EXPECT_NE(NULL, strstr(rdma(format("-d res show ctx dev %s", dev.name)),
			       " mr-pinned 4096 mr-pinned-peak 8192 unlisted 1 unlisted-qp 1 "));
	ibv_close_device(ctx);
	EXPECT_STREQ("status 0\n", rdma(qps));

	/* The device points into the module, which is unloaded next. */
	softdev_del(&dev);
}

static void probe(const struct softdev *dev)
{
	struct ibv_qp_init_attr attr = { .cap = { 1, 1, 1, 1, 1 << 20 }, .qp_type = IBV_QPT_RC };
	struct ibv_ah_attr path = { .grh.sgid_index = 200, .is_global = 1, .port_num = 1 };
	struct ibv_context *ctx = new_context(dev);
	struct ibv_pd *pd = new_pd(ctx);

	/* A context with DEVX */
	mock_set("no_devx", 1);
	must(!ibv_open_device(ctx->device));
	mock_set("no_devx", 0);

	/* dma-bufs, and memory of a GPU without a module for it */
	must(try_reg_dmabuf(pd, 4096, -1) == -EBADF);
	must(!ibv_reg_mr(pd, (void *)4096, 4096, IBV_ACCESS_LOCAL_WRITE));

	/* Which GIDs work */
	must(!ibv_create_ah(pd, &path));

	/* The most inline data, and then the QP that does the work */
	attr.send_cq = new_cq(ctx);
	attr.recv_cq = attr.send_cq;
	while (!ibv_create_qp(pd, &attr))
		attr.cap.max_inline_data /= 2;
}

static bool is_waiting(pid_t pid)
{
	return !strncmp(read_file(format("/proc/%d/syscall", pid)), "271 ", 4);
}

TEST_F(once, probes_give_no_finding_and_a_failure_does)
{
	FILE *monitor = popen("echo $$; exec $RDMA res monitor problems 2>&1", "r");
	struct child prober;
	const char *found;
	char pid[16];

	ASSERT_TRUE(monitor && fgets(pid, sizeof(pid), monitor));
	ASSERT_TRUE(eventually(is_waiting(atoi(pid))));

	if (child_fork(&prober)) {
		probe(self->dev);
		child_post(&prober);
		child_park();
	}
	child_await(&prober);
	EXPECT_STREQ("status 0\n", rdma("res check"));

	ASSERT_EQ(NULL, ibv_create_cq(new_context(self->dev), INT32_MAX, NULL, NULL, 0));
	kill(atoi(pid), SIGTERM);
	found = read_all(monitor);
	EXPECT_NE(NULL, strstr(found, "Its cq asks for cqe"));
	EXPECT_STREQ("\n", strchr(found, '\n'));
}
