// SPDX-License-Identifier: GPL-2.0
/* MRs that pin no pages, and reregs that rxe lacks. Its provider has no calls for most. */
#include "lib/restrack.h"

#include "common/control.h"
#include "common/ioctl.h"
#include "lib/diag.h"

/* More than 32 bits. */
#define LARGE (5ULL << 30)
#define KIND(name) RDMA_NL_MR_KIND_##name

static uint32_t invoke(struct ibv_context *ctx, uint16_t object, uint16_t method,
		       const struct ib_uverbs_attr *attrs, size_t count)
{
	int64_t handle = try_invoke(ctx, object, method, attrs, count);

	must(handle >= 0);
	return handle;
}

static uint32_t reg_dmabuf(struct ibv_pd *pd, uint64_t length)
{
	int64_t handle = try_reg_dmabuf(pd, length, STDIN_FILENO);

	must(handle >= 0);
	return handle;
}

static uint32_t alloc_device_memory(struct ibv_context *ctx, uint64_t length)
{
	const struct ib_uverbs_attr attrs[] = {
		HANDLE(ALLOC_DM_HANDLE, 0),
		IN(ALLOC_DM_LENGTH, uint64_t, length),
		IN(ALLOC_DM_ALIGNMENT, uint32_t, 0),
	};

	return invoke(ctx, UVERBS_OBJECT_DM, UVERBS_METHOD_DM_ALLOC, attrs, ARRAY_SIZE(attrs));
}

static uint32_t reg_device_memory(struct ibv_pd *pd, uint64_t length)
{
	uint32_t key;
	const struct ib_uverbs_attr attrs[] = {
		HANDLE(REG_DM_MR_HANDLE, 0),
		HANDLE(REG_DM_MR_PD_HANDLE, pd->handle),
		HANDLE(REG_DM_MR_DM_HANDLE, alloc_device_memory(pd->context, 2 * length)),
		IN(REG_DM_MR_OFFSET, uint64_t, 8192),
		IN(REG_DM_MR_LENGTH, uint64_t, length),
		IN(REG_DM_MR_ACCESS_FLAGS, uint32_t, IBV_ACCESS_ZERO_BASED),
		OUT(REG_DM_MR_RESP_LKEY, key),
		OUT(REG_DM_MR_RESP_RKEY, key),
	};

	return invoke(pd->context, UVERBS_OBJECT_MR, UVERBS_METHOD_DM_MR_REG, attrs,
		      ARRAY_SIZE(attrs));
}

static uint32_t reg_on_demand(struct ibv_pd *pd, uint64_t length)
{
	struct ibv_mr *mr = ibv_reg_mr(pd, NULL, length, IBV_ACCESS_ON_DEMAND);

	must(mr);
	return mr->handle;
}

static int64_t pinned(const struct softdev *dev, const struct objects *objs)
{
	return row_num(diag_row(dev, RES_CTX, objs->id[RES_CTX]), ATTR(RES_MR_PINNED));
}

static int64_t vm_pin(void)
{
	return 1024 * atoll(strstr(read_file("/proc/self/status"), "VmPin:") + strlen("VmPin:"));
}

static void expect_length(struct __test_metadata *_metadata, const struct softdev *dev,
			  uint32_t (*reg)(struct ibv_pd *pd, uint64_t length), uint64_t length,
			  uint64_t counted, int kind, uint64_t iova)
{
	struct ib_uverbs_attr mr = HANDLE(DESTROY_MR_HANDLE, 0);
	const struct res_row *ctx, *row;
	struct objects objs;
	int64_t before;

	objects_create(&objs, dev);
	before = pinned(dev, &objs);
	mr.data = reg(objs.pd, length);
	row = diag_row(dev, RES_MR, objs.id[RES_MR] + 1);
	EXPECT_EQ(kind, row_num(row, ATTR(RES_MR_KIND)));
	EXPECT_EQ(iova, row_num(row, ATTR(RES_IOVA)));
	EXPECT_EQ(before, pinned(dev, &objs));
	EXPECT_EQ(length, row_num(res_row(dev, RES_MR, objs.id[RES_MR] + 1), ATTR(RES_MRLEN)));
	ctx = res_row(dev, RES_CTX, objs.id[RES_CTX]);
	EXPECT_EQ(2, row_summary(ctx, RES_MR));
	EXPECT_EQ(OBJECTS_MR_LEN + counted, row_num(ctx, ATTR(RES_MRLEN)));

	invoke(objs.ctx, UVERBS_OBJECT_MR, UVERBS_METHOD_MR_DESTROY, &mr, 1);
	ctx = res_row(dev, RES_CTX, objs.id[RES_CTX]);
	EXPECT_EQ(1, row_summary(ctx, RES_MR));
	EXPECT_EQ(OBJECTS_MR_LEN, row_num(ctx, ATTR(RES_MRLEN)));
}

TEST_F(once, dmabuf_mr_has_its_length)
{
	expect_length(_metadata, self->dev, reg_dmabuf, LARGE, LARGE, KIND(DMABUF), 0x10000);
}

/* NCCL, UCX and NVSHMEM pass -1, and take EBADF to mean that dma-bufs work. */
TEST_F(once, probe_for_dmabuf_is_no_failure)
{
	const struct res_row *row;
	struct objects objs;

	objects_create(&objs, self->dev);
	ASSERT_EQ(-EBADF, try_reg_dmabuf(objs.pd, 4096, -1));
	EXPECT_FALSE(row_has(diag_row(self->dev, RES_CTX, objs.id[RES_CTX]), ATTR(RES_FAILURES)));

	ASSERT_EQ(-EBADF, try_reg_dmabuf(objs.pd, 4096, 999));
	ASSERT_EQ(-EBADF, try_reg_dmabuf(objs.pd, 4096, -1));
	row = diag_row(self->dev, RES_CTX, objs.id[RES_CTX]);
	EXPECT_EQ(1, row_num(row, ATTR(RES_FAILURES)));
	EXPECT_EQ(EBADF, row_num(row, ATTR(RES_FAILED_ERRNO)));
}

TEST_F(once, device_memory_mr_has_its_length)
{
	expect_length(_metadata, self->dev, reg_device_memory, 65536, 65536, KIND(DM), 0);
}

TEST_F(once, device_memory_mr_keeps_the_address_that_its_driver_gave_it)
{
	struct ibv_pd *pd = new_pd(new_context(self->dev));
	uint64_t length, iova;
	uint32_t lkey, rkey;
	const struct ib_uverbs_attr attrs[] = {
		HANDLE(QUERY_MR_HANDLE, reg_device_memory(pd, 65536)),
		OUT(QUERY_MR_RESP_LKEY, lkey),
		OUT(QUERY_MR_RESP_RKEY, rkey),
		OUT(QUERY_MR_RESP_LENGTH, length),
		OUT(QUERY_MR_RESP_IOVA, iova),
	};

	invoke(pd->context, UVERBS_OBJECT_MR, UVERBS_METHOD_QUERY_MR, attrs, ARRAY_SIZE(attrs));
	EXPECT_EQ(0xd000, iova);
}

TEST_F(once, on_demand_mr_has_its_length)
{
	expect_length(_metadata, self->dev, reg_on_demand, LARGE, LARGE, KIND(ODP), 0);
}

TEST_F(once, mr_of_the_whole_address_space_adds_nothing)
{
	expect_length(_metadata, self->dev, reg_on_demand, SIZE_MAX, 0, KIND(ODP), 0);
}

TEST_F(once, pinned_bytes_follow_reregs_and_failed_deregs)
{
	const int range = IBV_REREG_MR_CHANGE_TRANSLATION, rights = IBV_REREG_MR_CHANGE_ACCESS;
	const int page = getpagesize();
	struct objects objs;
	int64_t before;

	objects_create(&objs, self->dev);
	before = vm_pin();
	ASSERT_EQ(0, rereg_mr(objs.mr, range, NULL, OBJECTS_MR_LEN + 8 * page, 0));
	ASSERT_EQ(before + 8 * page, vm_pin());
	EXPECT_EQ(vm_pin(), pinned(self->dev, &objs));
	EXPECT_EQ(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND,
		  row_num(diag_row(self->dev, RES_MR, res_newest(self->dev, RES_MR)),
			  ATTR(RES_MR_ACCESS)));

	mock_set("dereg_mr/error", EIO);
	ASSERT_EQ(EIO, ibv_dereg_mr(objs.mr));
	EXPECT_EQ(vm_pin(), pinned(self->dev, &objs));
	mock_set("dereg_mr/error", 0);

	ASSERT_EQ(0, rereg_mr(objs.mr, range, NULL, OBJECTS_MR_LEN + 3 * page, 0));
	EXPECT_EQ(before + 3 * page, pinned(self->dev, &objs));

	ASSERT_EQ(0, rereg_mr(objs.mr, range | rights, NULL, LARGE, IBV_ACCESS_ON_DEMAND));
	EXPECT_EQ(0, vm_pin());
	EXPECT_EQ(0, pinned(self->dev, &objs));
}
