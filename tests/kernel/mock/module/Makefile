# SPDX-License-Identifier: GPL-2.0
# scripts/build/mock builds these out of tree, for each kernel of the lab.
obj-m := rdma_mock.o rdma_mock_ulp.o rdma_mock_devx.o

rdma_mock-y := main.o fault.o destroy.o leftover.o query.o counter.o memory.o xrc.o ids.o \
	       fabric.o vendor.o delay.o port.o
rdma_mock_ulp-y := ulp.o ulp_cm.o
rdma_mock_devx-y := devx.o

ccflags-y := -Werror -I$(srctree)/drivers/infiniband
