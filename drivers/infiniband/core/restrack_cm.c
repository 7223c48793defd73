// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Tracking a cm_id, and recording each of its changes.
 *
 * A cm_id can spend much or all of its life without a device. So all cm_ids are
 * in one table, where each keeps its id for life, and the device is only a
 * property of the entry.
 *
 * The device and the owner change only with both the cm_id's res_mutex and the
 * table's lock held. Either lock is enough to read them, and keeps them from
 * going away.
 */

#include <linux/jiffies.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <net/net_namespace.h>
#include <rdma/rdma_cm.h>

#include "restrack_cm_record.h"
#include "restrack_event.h"
#include "restrack_leaf.h"

/* The uapi numbers the events as the CM does; ucma's ABI keeps them from changing */
static_assert((int)RDMA_CM_EVENT_TIMEWAIT_EXIT == RDMA_NL_CM_EVENT_TIMEWAIT_EXIT);

/*
 * The number of cm_ids of one net namespace on one device. Those cm_ids hold
 * the references on @net.
 */
struct cm_net {
	struct rb_node node;
	struct net *net;
	u32 count;
};

#define to_cm_net(rb) rb_entry(rb, struct cm_net, node)

static int cm_net_cmp(const void *net, const struct rb_node *node)
{
	const void *other = to_cm_net(node)->net;

	return (net > other) - (net < other);
}

static bool cm_net_less(struct rb_node *a, const struct rb_node *b)
{
	return cm_net_cmp(to_cm_net(a)->net, b) < 0;
}

static void cm_net_account(struct ib_device *dev, struct net *net, int objects)
{
	struct rdma_restrack_root *rt = &dev->res[RDMA_RESTRACK_CM_ID];
	struct cm_net *cm_net;

	guard(mutex)(&rt->cm_nets_mutex);
	cm_net = rb_entry_safe(rb_find(net, &rt->cm_nets, cm_net_cmp), struct cm_net, node);
	if (!cm_net) {
		/* If this fails, the count is too low until it next reaches 0 */
		cm_net = objects > 0 ? kzalloc_obj(*cm_net, RESTRACK_GFP) : NULL;
		if (!cm_net)
			return;

		cm_net->net = net;
		rb_add(&cm_net->node, &rt->cm_nets, cm_net_less);
	}

	cm_net->count += objects;
	if (!cm_net->count) {
		rb_erase(&cm_net->node, &rt->cm_nets);
		kfree(cm_net);
	}
}

/* Count the cm_ids on @dev, in the net namespaces for which @wanted returns true. */
u32 rdma_restrack_cm_count(struct ib_device *dev,
			   bool (*wanted)(struct net *net, const void *arg),
			   const void *arg)
{
	struct rdma_restrack_root *rt = &dev->res[RDMA_RESTRACK_CM_ID];
	struct cm_net *cm_net, *next;
	u32 count = 0;

	guard(mutex)(&rt->cm_nets_mutex);
	rbtree_postorder_for_each_entry_safe(cm_net, next, &rt->cm_nets, node)
		if (rdma_dev_access_netns(dev, cm_net->net) &&
		    wanted(cm_net->net, arg))
			count += cm_net->count;
	return count;
}

/* Take both locks that are needed to change the device or the owner of a cm_id. */
static void begin_change(struct rdma_id_private *id_priv)
	__acquires(&rdma_restrack_cm_ids.xa.xa_lock)
{
	mutex_lock(&id_priv->res_mutex);
	xa_lock(&rdma_restrack_cm_ids.xa);
}

static void end_change(struct rdma_id_private *id_priv)
	__releases(&rdma_restrack_cm_ids.xa.xa_lock)
{
	WRITE_ONCE(rdma_restrack_cm_ids.moves, rdma_restrack_cm_ids.moves + 1);
	xa_unlock(&rdma_restrack_cm_ids.xa);
	mutex_unlock(&id_priv->res_mutex);
}

/**
 * rdma_restrack_cm_init() - start the record of a new cm_id
 * @id: the cm_id
 * @parent: the listener that the cm_id is created for, or NULL
 */
void rdma_restrack_cm_init(struct rdma_cm_id *id, const struct rdma_cm_id *parent)
{
	struct rdma_restrack_cm *cm = &to_priv(id)->res_cm;

	seqlock_init(&cm->lock);
	cm->last.time = get_jiffies_64();
	if (!parent)
		return;

	rdma_restrack_cm_inherit(id, parent);
	rdma_restrack_label_copy(&cm->label, &to_priv(parent)->res_cm.label);
	cm->role = RDMA_NL_CM_ROLE_PASSIVE;
	cm->now.phase = RDMA_NL_CM_PHASE_REQUESTED;
	cm->listener = to_priv(parent)->res.id;
	cm->has_listener = true;
}
EXPORT_SYMBOL(rdma_restrack_cm_init);

/* rdma_restrack_add() for a cm_id */
static void list_id(struct rdma_id_private *id_priv)
{
	struct rdma_restrack_root *rt = &rdma_restrack_cm_ids;
	struct rdma_restrack_entry *res = &id_priv->res;
	struct ib_device *dev = id_priv->res_cm.dev;

	res->valid = true;
	res->serial = atomic64_inc_return(&rt->serial);
	if (rdma_restrack_store_cyclic(rt, res, dev ? rdma_restrack_cm_span(dev) : NULL)) {
		res->valid = false;
		return;
	}

	atomic_inc(&rt->count[false]);
	if (rdma_restrack_events_enabled())
		rdma_restrack_cm_notify(res, RDMA_NL_RES_EVENT_NEW, NULL);
}

/**
 * rdma_restrack_cm_add() - list a new cm_id that was not created for a listener
 * @id: the cm_id
 * @caller: the module that owns the cm_id, or NULL for the calling process
 */
void rdma_restrack_cm_add(struct rdma_cm_id *id, const char *caller)
{
	struct rdma_id_private *id_priv = to_priv(id);

	if (caller) {
		rdma_restrack_set_name(&id_priv->res, caller);
	} else {
		rdma_restrack_set_owner(&id_priv->res);
		id_priv->res_cm.cgroup_id = rdma_restrack_current_cgroup();
	}
	list_id(id_priv);
}
EXPORT_SYMBOL(rdma_restrack_cm_add);

/*
 * Remove @id from the table. Call this once its destroy has nothing left to
 * wait for.
 */
void rdma_restrack_cm_del(struct rdma_cm_id *id)
{
	struct rdma_id_private *id_priv = to_priv(id);

	rdma_restrack_del(&id_priv->res);
	kfree(id_priv->res_cm.refusal);
	rdma_restrack_label_clear(&id_priv->res_cm.label);
	if (unlikely(id_priv->res_cm.last_dev))
		put_device(&id_priv->res_cm.last_dev->dev);
}
EXPORT_SYMBOL(rdma_restrack_cm_del);

/**
 * rdma_restrack_cm_attach() - list a cm_id on the device that it has acquired
 * @id: the cm_id
 *
 * A cm_id that the CM creates for a listener enters the table here, because it
 * is not fully set up earlier.
 */
void rdma_restrack_cm_attach(struct rdma_cm_id *id)
{
	struct rdma_id_private *id_priv = to_priv(id);

	cm_net_account(id->device, id_net(id), 1);
	begin_change(id_priv);
	id_priv->res_cm.dev = id->device;
	if (id_priv->res.valid)
		rdma_restrack_span_join(rdma_restrack_cm_span(id->device),
					id_priv->res.id, id_priv->res.id, 1);
	end_change(id_priv);
	if (!id_priv->res.valid)
		list_id(id_priv);
}
EXPORT_SYMBOL(rdma_restrack_cm_attach);

/**
 * rdma_restrack_cm_detach() - stop listing a cm_id on its device, if it has one
 * @id: the cm_id, which still holds the device
 */
void rdma_restrack_cm_detach(struct rdma_cm_id *id)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct ib_device *dev = id_priv->res_cm.dev;

	if (!dev)
		return;

	if (id_priv->res_cm.has_listener)
		rdma_restrack_cm_unanswered(id);
	if (id_priv->res_cm.qp_serial)
		rdma_restrack_cm_notify_qp(id, RESTRACK_QP_UNLINKED);

	begin_change(id_priv);
	id_priv->res_cm.dev = NULL;
	if (id_priv->res.valid)
		rdma_restrack_cm_span(dev)->count--;
	end_change(id_priv);

	/*
	 * A listed cm_id leaves its device only when it is destroyed, and the
	 * event for the destroy names the device. A reference on the struct
	 * device keeps the name valid without blocking the device's removal.
	 */
	if (rdma_restrack_events_enabled()) {
		get_device(&dev->dev);
		id_priv->res_cm.last_dev = dev;
	}
	cm_net_account(dev, id_net(id), -1);
}
EXPORT_SYMBOL(rdma_restrack_cm_detach);

/* Give a cm_id the owner of @parent, or the calling process if that is NULL. */
static void set_owner(struct rdma_id_private *id_priv,
		      const struct rdma_id_private *parent)
{
	struct rdma_restrack_entry *res = &id_priv->res, former = {};
	u64 cgroup_id;
	bool differs;

	begin_change(id_priv);
	if (res->valid && !rdma_is_kernel_res(res))
		rdma_restrack_copy_owner(&former, res);
	if (parent) {
		rdma_restrack_put_owner(res);
		rdma_restrack_parent_name(res, &parent->res);
		cgroup_id = parent->res_cm.cgroup_id;
	} else {
		rdma_restrack_set_owner(res);
		cgroup_id = rdma_restrack_current_cgroup();
	}
	differs = former.user && (!rdma_restrack_same_owner(&former, res) ||
				  cgroup_id != id_priv->res_cm.cgroup_id);
	id_priv->res_cm.cgroup_id = cgroup_id;
	end_change(id_priv);

	if (rdma_restrack_events_enabled() && differs)
		rdma_restrack_cm_notify(res, RDMA_NL_RES_EVENT_CHANGE, &former);
	rdma_restrack_put_owner(&former);
}

/**
 * rdma_restrack_cm_claim() - make the calling process the owner of a cm_id
 * @id: a user cm_id
 */
void rdma_restrack_cm_claim(struct rdma_cm_id *id)
{
	set_owner(to_priv(id), NULL);
}
EXPORT_SYMBOL(rdma_restrack_cm_claim);

/**
 * rdma_restrack_cm_inherit() - give a cm_id the owner of its listener
 * @id: the cm_id
 * @parent: the listener
 */
void rdma_restrack_cm_inherit(struct rdma_cm_id *id,
			      const struct rdma_cm_id *parent)
{
	set_owner(to_priv(id), to_priv(parent));
}
EXPORT_SYMBOL(rdma_restrack_cm_inherit);

/* Set the role of @id, or clear it with 0. */
void rdma_restrack_cm_set_role(struct rdma_cm_id *id, enum rdma_nl_cm_role role)
{
	WRITE_ONCE(to_priv(id)->res_cm.role, role);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_role);

/* @id, which is not listed yet, will listen on one device on behalf of @wildcard. */
void rdma_restrack_cm_listen_for(struct rdma_cm_id *id,
				 const struct rdma_cm_id *wildcard)
{
	to_priv(id)->res_cm.now.phase = RDMA_NL_CM_PHASE_IDLE;
	rdma_restrack_cm_set_role(id, RDMA_NL_CM_ROLE_LISTEN);
	rdma_restrack_cm_set_backlog(id, to_priv(wildcard)->res_cm.backlog_left);
}
EXPORT_SYMBOL(rdma_restrack_cm_listen_for);

/*
 * Record the last event of @id. A call that has the effect of an event, such as
 * a local reject, is recorded as that event.
 */
void rdma_restrack_cm_set_event(struct rdma_cm_id *id, u8 event, int status)
{
	struct rdma_restrack_cm *cm = &to_priv(id)->res_cm;

	write_seqlock(&cm->lock);
	cm->last = (struct rdma_restrack_cm_event) {
		.time = get_jiffies_64(),
		.status = status,
		.event = event,
		.valid = true,
	};
	write_sequnlock(&cm->lock);
	rdma_restrack_cm_changed(id);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_event);

/*
 * Keep the start of the private data of a reject, before its event is recorded.
 * What programs send to each other is theirs, so only a kernel cm_id keeps it.
 */
void rdma_restrack_cm_set_reject(struct rdma_cm_id *id, const void *data, u8 len)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct rdma_restrack_cm *cm = &id_priv->res_cm;

	guard(mutex)(&id_priv->res_mutex);
	if (data && rdma_is_kernel_res(&id_priv->res))
		memcpy_and_pad(cm->reject_data, sizeof(cm->reject_data), data, len, 0);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_reject);

/**
 * rdma_set_label() - name a connection for the resource tables
 * @id: a cm_id of the kernel
 * @fmt: the label, as for printf(), such as "nvme0/q1"
 *
 * The label tells an operator which mount, controller or session the connection
 * serves. The QP of @id shares it, and so do the cm_ids that a listener creates
 * later. It is truncated to 63 bytes, and may be set again at any time.
 *
 * Context: May sleep.
 */
void rdma_set_label(struct rdma_cm_id *id, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	rdma_restrack_label_set(&to_priv(id)->res_cm.label, fmt, args);
	va_end(args);
	rdma_restrack_cm_label_qp(id);
	rdma_restrack_cm_changed(id);
}
EXPORT_SYMBOL(rdma_set_label);

/* @left counts how many more requests @id may queue. It must outlive the cm_id. */
void rdma_restrack_cm_set_backlog(struct rdma_cm_id *id, const atomic_t *left)
{
	WRITE_ONCE(to_priv(id)->res_cm.backlog_left, left);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_backlog);

/*
 * Record that the destroy of @id has begun. The destroy can block for a long
 * time before it changes the CM's state.
 */
void rdma_restrack_cm_set_closing(struct rdma_cm_id *id)
{
	struct rdma_restrack_cm *cm = &to_priv(id)->res_cm;

	if (READ_ONCE(cm->closing))
		return;

	WRITE_ONCE(cm->closing, jiffies ?: ULONG_MAX);
	if (READ_ONCE(cm->qp_serial))
		rdma_restrack_cm_end_qp(id);
	if (rdma_restrack_events_enabled() &&
	    rdma_restrack_cm_phase(id).phase == RDMA_NL_CM_PHASE_CLOSING)
		rdma_restrack_cm_changed(id);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_closing);

/* Return the id that a listed cm_id has in the table. */
u32 rdma_restrack_cm_number(const struct rdma_cm_id *id)
{
	return to_priv(id)->res.id;
}
EXPORT_SYMBOL(rdma_restrack_cm_number);

static void show_id(struct seq_file *m, struct rdma_id_private *id_priv)
{
	struct ib_device *dev = rdma_restrack_cm_device(&id_priv->id);

	seq_printf(m, "rdma-cm-idn:\t%u", id_priv->res.id);
	if (dev) {
		seq_puts(m, " dev ");
		seq_escape(m, dev->name, " \t\n\\");
	}
	seq_putc(m, '\n');
}

/**
 * rdma_restrack_cm_show_fdinfo() - describe a cm_id, if it still exists
 * @m: the fdinfo file
 * @idn: the number of the cm_id
 */
void rdma_restrack_cm_show_fdinfo(struct seq_file *m, u32 idn)
{
	struct xarray *xa = &rdma_restrack_cm_ids.xa;
	struct rdma_restrack_entry *res;

	xa_lock(xa);
	res = xa_load(xa, idn);
	if (res)
		show_id(m, container_of(res, struct rdma_id_private, res));
	xa_unlock(xa);
}
EXPORT_SYMBOL(rdma_restrack_cm_show_fdinfo);
