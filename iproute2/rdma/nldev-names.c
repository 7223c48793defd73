// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Do not edit. This file is generated from
 * Documentation/netlink/specs/rdma-nldev.yaml.
 */

#include "nldev-names.h"
#include "utils.h"

const char *nldev_poll_ctx_name(__u8 value)
{
	static const char * const names[] = {
		[0] = "SOFTIRQ",
		[1] = "WORKQUEUE",
		[2] = "UNBOUND_WORKQUEUE",
		[3] = "DIRECT",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "UNKNOWN";
}

const char *nldev_qp_state_name(__u8 value)
{
	static const char * const names[] = {
		[0] = "RESET",
		[1] = "INIT",
		[2] = "RTR",
		[3] = "RTS",
		[4] = "SQD",
		[5] = "SQE",
		[6] = "ERR",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "UNKNOWN";
}

const char *nldev_mig_state_name(__u8 value)
{
	static const char * const names[] = {
		[0] = "MIGRATED",
		[1] = "REARM",
		[2] = "ARMED",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "UNKNOWN";
}

const char *nldev_srq_type_name(__u8 value)
{
	static const char * const names[] = {
		[0] = "BASIC",
		[1] = "XRC",
		[2] = "TM",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "UNKNOWN";
}

const char *nldev_object_type_name(__u8 value)
{
	static const char * const names[] = {
		[0] = "ctx",
		[1] = "pd",
		[2] = "comp_channel",
		[3] = "cq",
		[4] = "qp",
		[5] = "srq",
		[6] = "ah",
		[7] = "mr",
		[8] = "mw",
		[9] = "flow",
		[10] = "xrcd",
		[11] = "rwq_ind_tbl",
		[12] = "wq",
		[13] = "flow_action",
		[14] = "dm",
		[15] = "counters",
		[16] = "async_event",
		[17] = "dmah",
		[18] = "dmabuf",
		[19] = "comp_cntr",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_mr_access_name(__u8 bit)
{
	static const char * const names[] = {
		[0] = "local-write",
		[1] = "remote-write",
		[2] = "remote-read",
		[3] = "remote-atomic",
		[4] = "mw-bind",
		[5] = "zero-based",
		[6] = "on-demand",
		[7] = "hugetlb",
		[8] = "flush-global",
		[9] = "flush-persistent",
		[20] = "relaxed-ordering",
	};

	return bit < ARRAY_SIZE(names) && names[bit] ? names[bit] : "unknown";
}

const char *nldev_res_owner_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_RES_OWNER_USER] = "user",
		[RDMA_NL_RES_OWNER_KERNEL] = "kernel",
		[RDMA_NL_RES_OWNER_EXITED] = "exited",
		[RDMA_NL_RES_OWNER_FOREIGN] = "foreign",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_cm_state_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_STATE_IDLE] = "IDLE",
		[RDMA_NL_CM_STATE_ADDR_QUERY] = "ADDR_QUERY",
		[RDMA_NL_CM_STATE_ADDR_RESOLVED] = "ADDR_RESOLVED",
		[RDMA_NL_CM_STATE_ROUTE_QUERY] = "ROUTE_QUERY",
		[RDMA_NL_CM_STATE_ROUTE_RESOLVED] = "ROUTE_RESOLVED",
		[RDMA_NL_CM_STATE_CONNECT] = "CONNECT",
		[RDMA_NL_CM_STATE_DISCONNECT] = "DISCONNECT",
		[RDMA_NL_CM_STATE_ADDR_BOUND] = "ADDR_BOUND",
		[RDMA_NL_CM_STATE_LISTEN] = "LISTEN",
		[RDMA_NL_CM_STATE_DEVICE_REMOVAL] = "DEVICE_REMOVAL",
		[RDMA_NL_CM_STATE_DESTROYING] = "DESTROYING",
		[RDMA_NL_CM_STATE_ADDRINFO_QUERY] = "ADDRINFO_QUERY",
		[RDMA_NL_CM_STATE_ADDRINFO_RESOLVED] = "ADDRINFO_RESOLVED",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "UNKNOWN";
}

const char *nldev_cm_role_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_ROLE_LISTEN] = "listen",
		[RDMA_NL_CM_ROLE_ACTIVE] = "active",
		[RDMA_NL_CM_ROLE_PASSIVE] = "passive",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_cm_event_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_EVENT_ADDR_RESOLVED] = "ADDR_RESOLVED",
		[RDMA_NL_CM_EVENT_ADDR_ERROR] = "ADDR_ERROR",
		[RDMA_NL_CM_EVENT_ROUTE_RESOLVED] = "ROUTE_RESOLVED",
		[RDMA_NL_CM_EVENT_ROUTE_ERROR] = "ROUTE_ERROR",
		[RDMA_NL_CM_EVENT_CONNECT_REQUEST] = "CONNECT_REQUEST",
		[RDMA_NL_CM_EVENT_CONNECT_RESPONSE] = "CONNECT_RESPONSE",
		[RDMA_NL_CM_EVENT_CONNECT_ERROR] = "CONNECT_ERROR",
		[RDMA_NL_CM_EVENT_UNREACHABLE] = "UNREACHABLE",
		[RDMA_NL_CM_EVENT_REJECTED] = "REJECTED",
		[RDMA_NL_CM_EVENT_ESTABLISHED] = "ESTABLISHED",
		[RDMA_NL_CM_EVENT_DISCONNECTED] = "DISCONNECTED",
		[RDMA_NL_CM_EVENT_DEVICE_REMOVAL] = "DEVICE_REMOVAL",
		[RDMA_NL_CM_EVENT_MULTICAST_JOIN] = "MULTICAST_JOIN",
		[RDMA_NL_CM_EVENT_MULTICAST_ERROR] = "MULTICAST_ERROR",
		[RDMA_NL_CM_EVENT_ADDR_CHANGE] = "ADDR_CHANGE",
		[RDMA_NL_CM_EVENT_TIMEWAIT_EXIT] = "TIMEWAIT_EXIT",
		[RDMA_NL_CM_EVENT_ADDRINFO_RESOLVED] = "ADDRINFO_RESOLVED",
		[RDMA_NL_CM_EVENT_ADDRINFO_ERROR] = "ADDRINFO_ERROR",
		[RDMA_NL_CM_EVENT_USER] = "USER",
		[RDMA_NL_CM_EVENT_INTERNAL] = "INTERNAL",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_qp_cause_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_QP_CAUSE_MODIFY] = "modify",
		[RDMA_NL_QP_CAUSE_CM] = "cm",
		[RDMA_NL_QP_CAUSE_FATAL] = "fatal",
		[RDMA_NL_QP_CAUSE_RETRY_EXCEEDED] = "retry-exceeded",
		[RDMA_NL_QP_CAUSE_RNR_RETRY_EXCEEDED] = "rnr-retry-exceeded",
		[RDMA_NL_QP_CAUSE_REMOTE_ACCESS] = "remote-access",
		[RDMA_NL_QP_CAUSE_INVALID_REQUEST] = "invalid-request",
		[RDMA_NL_QP_CAUSE_NO_BUFFER] = "no-buffer",
		[RDMA_NL_QP_CAUSE_REMOTE_OPERATION] = "remote-operation",
		[RDMA_NL_QP_CAUSE_LOCAL_LENGTH] = "local-length",
		[RDMA_NL_QP_CAUSE_LOCAL_PROTECTION] = "local-protection",
		[RDMA_NL_QP_CAUSE_LOCAL_OPERATION] = "local-operation",
		[RDMA_NL_QP_CAUSE_PROTOCOL] = "protocol",
		[RDMA_NL_QP_CAUSE_CQ_OVERFLOW] = "cq-overflow",
		[RDMA_NL_QP_CAUSE_PKEY] = "pkey",
		[RDMA_NL_QP_CAUSE_PORT_DOWN] = "port-down",
		[RDMA_NL_QP_CAUSE_PROTECTION] = "protection",
		[RDMA_NL_QP_CAUSE_KILLED] = "killed",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_cm_phase_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_PHASE_IDLE] = "idle",
		[RDMA_NL_CM_PHASE_RESOLVING] = "resolving",
		[RDMA_NL_CM_PHASE_RESOLVED] = "resolved",
		[RDMA_NL_CM_PHASE_LISTENING] = "listening",
		[RDMA_NL_CM_PHASE_CONNECTING] = "connecting",
		[RDMA_NL_CM_PHASE_REQUESTED] = "requested",
		[RDMA_NL_CM_PHASE_ACCEPTED] = "accepted",
		[RDMA_NL_CM_PHASE_ESTABLISHED] = "established",
		[RDMA_NL_CM_PHASE_CLOSING] = "closing",
		[RDMA_NL_CM_PHASE_CLOSED] = "closed",
		[RDMA_NL_CM_PHASE_REJECTED] = "rejected",
		[RDMA_NL_CM_PHASE_FAILED] = "failed",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_cm_reason_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_REASON_OTHER] = "other",
		[RDMA_NL_CM_REASON_NO_LISTENER] = "no-listener",
		[RDMA_NL_CM_REASON_REJECTED_BY_PEER] = "rejected-by-peer",
		[RDMA_NL_CM_REASON_REJECTED_LOCALLY] = "rejected-locally",
		[RDMA_NL_CM_REASON_REFUSED] = "refused",
		[RDMA_NL_CM_REASON_ABANDONED] = "abandoned",
		[RDMA_NL_CM_REASON_STALE] = "stale",
		[RDMA_NL_CM_REASON_BACKLOG_FULL] = "backlog-full",
		[RDMA_NL_CM_REASON_TIMEOUT] = "timeout",
		[RDMA_NL_CM_REASON_RESET] = "reset",
		[RDMA_NL_CM_REASON_NO_ROUTE] = "no-route",
		[RDMA_NL_CM_REASON_UNREACHABLE] = "unreachable",
		[RDMA_NL_CM_REASON_NO_DEVICE] = "no-device",
		[RDMA_NL_CM_REASON_DEVICE_REMOVED] = "device-removed",
		[RDMA_NL_CM_REASON_NO_ADDRESS] = "no-address",
		[RDMA_NL_CM_REASON_ADDRESS_IN_USE] = "address-in-use",
		[RDMA_NL_CM_REASON_NO_MEMORY] = "no-memory",
		[RDMA_NL_CM_REASON_INVALID] = "invalid",
		[RDMA_NL_CM_REASON_PERMISSION] = "permission",
		[RDMA_NL_CM_REASON_UNSUPPORTED] = "unsupported",
		[RDMA_NL_CM_REASON_NO_PATH] = "no-path",
		[RDMA_NL_CM_REASON_NO_SUBNET_MANAGER] = "no-subnet-manager",
		[RDMA_NL_CM_REASON_JOIN_REFUSED] = "join-refused",
		[RDMA_NL_CM_REASON_UNANSWERED] = "unanswered",
		[RDMA_NL_CM_REASON_GAVE_UP] = "gave-up",
		[RDMA_NL_CM_REASON_QP_ERROR] = "qp-error",
		[RDMA_NL_CM_REASON_KILLED] = "killed",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_mr_kind_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_MR_KIND_PINNED] = "pinned",
		[RDMA_NL_MR_KIND_ODP] = "odp",
		[RDMA_NL_MR_KIND_DMABUF] = "dmabuf",
		[RDMA_NL_MR_KIND_DM] = "dm",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_failed_cause_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_FAILED_CAUSE_MEMLOCK] = "memlock",
		[RDMA_NL_FAILED_CAUSE_CGROUP] = "cgroup",
		[RDMA_NL_FAILED_CAUSE_ADDRESS] = "address",
		[RDMA_NL_FAILED_CAUSE_DRIVER] = "driver",
		[RDMA_NL_FAILED_CAUSE_INVALID_PORT] = "invalid-port",
		[RDMA_NL_FAILED_CAUSE_NO_GRH] = "no-grh",
		[RDMA_NL_FAILED_CAUSE_NO_GID] = "no-gid",
		[RDMA_NL_FAILED_CAUSE_GID_MISMATCH] = "gid-mismatch",
		[RDMA_NL_FAILED_CAUSE_NO_ROUTE] = "no-route",
		[RDMA_NL_FAILED_CAUSE_NO_NEIGHBOUR] = "no-neighbour",
		[RDMA_NL_FAILED_CAUSE_ALT_PATH] = "alt-path",
		[RDMA_NL_FAILED_CAUSE_INVALID_STATE] = "invalid-state",
		[RDMA_NL_FAILED_CAUSE_INVALID_MASK] = "invalid-mask",
		[RDMA_NL_FAILED_CAUSE_PRIVILEGED_QKEY] = "privileged-qkey",
		[RDMA_NL_FAILED_CAUSE_TOO_LARGE] = "too-large",
		[RDMA_NL_FAILED_CAUSE_DEVICE_FULL] = "device-full",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_res_event_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_RES_EVENT_NEW] = "new",
		[RDMA_NL_RES_EVENT_CHANGE] = "change",
		[RDMA_NL_RES_EVENT_DEL] = "del",
		[RDMA_NL_RES_EVENT_FAILURE] = "failure",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_failed_field_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_FAILED_FIELD_MAX_SEND_WR] = "max-send-wr",
		[RDMA_NL_FAILED_FIELD_MAX_RECV_WR] = "max-recv-wr",
		[RDMA_NL_FAILED_FIELD_MAX_SEND_SGE] = "max-send-sge",
		[RDMA_NL_FAILED_FIELD_MAX_RECV_SGE] = "max-recv-sge",
		[RDMA_NL_FAILED_FIELD_MAX_INLINE_DATA] = "max-inline-data",
		[RDMA_NL_FAILED_FIELD_MAX_RD_ATOMIC] = "max-rd-atomic",
		[RDMA_NL_FAILED_FIELD_MAX_DEST_RD_ATOMIC] = "max-dest-rd-atomic",
		[RDMA_NL_FAILED_FIELD_MAX_WR] = "max-wr",
		[RDMA_NL_FAILED_FIELD_MAX_SGE] = "max-sge",
		[RDMA_NL_FAILED_FIELD_CQE] = "cqe",
		[RDMA_NL_FAILED_FIELD_MAX_PD] = "max-pd",
		[RDMA_NL_FAILED_FIELD_MAX_CQ] = "max-cq",
		[RDMA_NL_FAILED_FIELD_MAX_QP] = "max-qp",
		[RDMA_NL_FAILED_FIELD_MAX_SRQ] = "max-srq",
		[RDMA_NL_FAILED_FIELD_MAX_MR] = "max-mr",
		[RDMA_NL_FAILED_FIELD_MAX_AH] = "max-ah",
		[RDMA_NL_FAILED_FIELD_MAX_MW] = "max-mw",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_cm_call_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_CALL_BIND] = "bind",
		[RDMA_NL_CM_CALL_LISTEN] = "listen",
		[RDMA_NL_CM_CALL_RESOLVE_ADDR] = "resolve-addr",
		[RDMA_NL_CM_CALL_RESOLVE_ROUTE] = "resolve-route",
		[RDMA_NL_CM_CALL_CONNECT] = "connect",
		[RDMA_NL_CM_CALL_ACCEPT] = "accept",
		[RDMA_NL_CM_CALL_JOIN] = "join",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_path_fault_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_PATH_FAULT_PORT_DOWN] = "port-down",
		[RDMA_NL_PATH_FAULT_GID_GONE] = "gid-gone",
		[RDMA_NL_PATH_FAULT_MTU_TOO_LARGE] = "mtu-too-large",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_link_change_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_LINK_CHANGE_PORT_UP] = "port-up",
		[RDMA_NL_LINK_CHANGE_PORT_DOWN] = "port-down",
		[RDMA_NL_LINK_CHANGE_GID_ADDED] = "gid-added",
		[RDMA_NL_LINK_CHANGE_GID_REMOVED] = "gid-removed",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_gid_type_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_GID_TYPE_IB] = "ib",
		[RDMA_NL_GID_TYPE_ROCE_V1] = "roce-v1",
		[RDMA_NL_GID_TYPE_ROCE_V2] = "roce-v2",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_cm_side_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_CM_SIDE_LOCAL] = "local",
		[RDMA_NL_CM_SIDE_PEER] = "peer",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}

const char *nldev_qp_waiting_name(__u8 value)
{
	static const char * const names[] = {
		[RDMA_NL_QP_WAITING_ACK] = "ack",
		[RDMA_NL_QP_WAITING_RECEIVER] = "receiver",
	};

	return value < ARRAY_SIZE(names) && names[value] ? names[value] : "unknown";
}
