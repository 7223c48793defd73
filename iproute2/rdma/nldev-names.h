/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Do not edit. This file is generated from
 * Documentation/netlink/specs/rdma-nldev.yaml.
 */
#ifndef _RDMA_TOOL_NLDEV_NAMES_H_
#define _RDMA_TOOL_NLDEV_NAMES_H_

#include <rdma/rdma_netlink.h>

/* A value that has no name gives "unknown" or "UNKNOWN". */
const char *nldev_poll_ctx_name(__u8 value);
const char *nldev_qp_state_name(__u8 value);
const char *nldev_mig_state_name(__u8 value);
const char *nldev_srq_type_name(__u8 value);
const char *nldev_object_type_name(__u8 value);
const char *nldev_mr_access_name(__u8 bit);
const char *nldev_res_owner_name(__u8 value);
const char *nldev_cm_state_name(__u8 value);
const char *nldev_cm_role_name(__u8 value);
const char *nldev_cm_event_name(__u8 value);
const char *nldev_qp_cause_name(__u8 value);
const char *nldev_cm_phase_name(__u8 value);
const char *nldev_cm_reason_name(__u8 value);
const char *nldev_mr_kind_name(__u8 value);
const char *nldev_failed_cause_name(__u8 value);
const char *nldev_res_event_name(__u8 value);
const char *nldev_failed_field_name(__u8 value);
const char *nldev_cm_call_name(__u8 value);
const char *nldev_path_fault_name(__u8 value);
const char *nldev_link_change_name(__u8 value);
const char *nldev_gid_type_name(__u8 value);
const char *nldev_cm_side_name(__u8 value);
const char *nldev_qp_waiting_name(__u8 value);

#endif /* _RDMA_TOOL_NLDEV_NAMES_H_ */
