// SPDX-License-Identifier: GPL-2.0
/*
 * An object of a driver's own type, which counts as a QP and pins a page, as
 * mlx5's DEVX objects do. Devices that are made while this is loaded have it.
 * It is a module of its own, as the mock is loaded before ib_uverbs.
 */
#include <linux/module.h>
#include <rdma/uverbs_std_types.h>

#define UVERBS_MODULE_NAME mock
#include <rdma/uverbs_named_ioctl.h>

#include "mock.h"

/* ../devx_test.c has these numbers too. */
enum { MOCK_OBJECT = 1U << UVERBS_ID_NS_SHIFT };
enum { MOCK_CREATE = 1U << UVERBS_ID_NS_SHIFT, MOCK_DESTROY };
enum { MOCK_HANDLE = 1U << UVERBS_ID_NS_SHIFT };

static void count(struct ib_uobject *uobj, int objects)
{
	rdma_restrack_unlisted(uobj->context, RDMA_RESTRACK_QP, objects);
	rdma_restrack_pinned(uobj->context, objects * (s64)PAGE_SIZE);
}

static int UVERBS_HANDLER(MOCK_CREATE)(struct uverbs_attr_bundle *attrs)
{
	struct ib_uobject *uobj = uverbs_attr_get_uobject(attrs, MOCK_HANDLE);

	/* uverbs calls destroy() only if there is an object. */
	uobj->object = uobj;
	count(uobj, 1);
	return 0;
}

static int destroy(struct ib_uobject *uobj, enum rdma_remove_reason why,
		   struct uverbs_attr_bundle *attrs)
{
	count(uobj, -1);
	return 0;
}

DECLARE_UVERBS_NAMED_METHOD(MOCK_CREATE,
			    UVERBS_ATTR_IDR(MOCK_HANDLE, MOCK_OBJECT, UVERBS_ACCESS_NEW,
					    UA_MANDATORY));
DECLARE_UVERBS_NAMED_METHOD_DESTROY(MOCK_DESTROY,
				    UVERBS_ATTR_IDR(MOCK_HANDLE, MOCK_OBJECT,
						    UVERBS_ACCESS_DESTROY, UA_MANDATORY));
DECLARE_UVERBS_NAMED_OBJECT(MOCK_OBJECT, UVERBS_TYPE_ALLOC_IDR(destroy),
			    &UVERBS_METHOD(MOCK_CREATE), &UVERBS_METHOD(MOCK_DESTROY));

static const struct uapi_definition definitions[] = {
	UAPI_DEF_CHAIN_OBJ_TREE_NAMED(MOCK_OBJECT),
	{}
};

static int __init devx_init(void)
{
	mock_driver_def = definitions;
	return 0;
}
module_init(devx_init);

static void __exit devx_exit(void)
{
	mock_driver_def = NULL;
}
module_exit(devx_exit);

MODULE_DESCRIPTION("An object of a driver's own type, for the RDMA mock");
MODULE_LICENSE("GPL");
