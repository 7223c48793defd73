// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The state and the MTU of each port, for readers that cannot call the driver.
 *
 * The port cache has a state too, but a work item writes it some time after the
 * driver's event. By then the port's QPs have failed, and a port that has come
 * straight back does not seem to have been down.
 */

#include <linux/netdevice.h>
#include <linux/slab.h>
#include <rdma/ib_addr.h>

#include "restrack.h"
#include "restrack_event.h"
#include "restrack_port.h"

/**
 * struct rdma_restrack_port - the record of a port
 * @lock: orders the writes of @state, and their events; also taken in hard interrupts
 * @state: IB_PORT_ACTIVE, IB_PORT_DOWN, or IB_PORT_NOP until it is known
 * @mtu: the active MTU at the last query, an enum ib_mtu
 */
struct rdma_restrack_port {
	spinlock_t lock; /* orders state */
	u8 state;
	u8 mtu;
};

/* Return NULL for an invalid port, or if the device is not being registered yet. */
static struct rdma_restrack_port *port_record(struct ib_device *dev, u32 port)
{
	/* Pairs with the release in rdma_restrack_ports_init() */
	struct rdma_restrack_port *ports = smp_load_acquire(&dev->res->ports);

	return ports && rdma_is_port_valid(dev, port) ? &ports[port] : NULL;
}

/* Call before the first query of the ports. rdma_restrack_clean() frees the records. */
int rdma_restrack_ports_init(struct ib_device *dev)
{
	struct rdma_restrack_port *ports;
	u32 port;

	if (dev->res->ports)
		return 0;

	ports = kcalloc(rdma_end_port(dev) + 1, sizeof(*ports), GFP_KERNEL);
	if (!ports)
		return -ENOMEM;

	rdma_for_each_port(dev, port)
		spin_lock_init(&ports[port].lock);
	/* The driver can raise an event at any time */
	smp_store_release(&dev->res->ports, ports);
	return 0;
}

/*
 * Record the answer to a query. It may be older than an event, so it gives the
 * state only until there has been one. Nor is "down" believed: mlx5 starts to
 * send events after the first query, and the port can come up in between.
 */
void rdma_restrack_port_queried(struct ib_device *dev, u32 port,
				const struct ib_port_attr *attr)
{
	struct rdma_restrack_port *record = port_record(dev, port);
	unsigned long flags;

	if (!record)
		return;

	spin_lock_irqsave(&record->lock, flags);
	WRITE_ONCE(record->mtu, attr->active_mtu);
	if (record->state == IB_PORT_NOP && attr->state >= IB_PORT_ACTIVE)
		WRITE_ONCE(record->state, IB_PORT_ACTIVE);
	spin_unlock_irqrestore(&record->lock, flags);
}

/* Record an asynchronous event, if it is about the state of a port. Any context. */
void rdma_restrack_port_event(const struct ib_event *event)
{
	u8 state = event->event == IB_EVENT_PORT_ACTIVE ? IB_PORT_ACTIVE : IB_PORT_DOWN;
	struct rdma_restrack_port *record;
	unsigned long flags;

	if (event->event != IB_EVENT_PORT_ACTIVE && event->event != IB_EVENT_PORT_ERR)
		return;

	record = port_record(event->device, event->element.port_num);
	if (!record)
		return;

	spin_lock_irqsave(&record->lock, flags);
	if (record->state == state)
		goto out;

	WRITE_ONCE(record->state, state);
	rdma_restrack_notify_link(event->device, event->element.port_num,
				  state == IB_PORT_ACTIVE ? RDMA_NL_LINK_CHANGE_PORT_UP :
							    RDMA_NL_LINK_CHANGE_PORT_DOWN, NULL);
out:
	spin_unlock_irqrestore(&record->lock, flags);
}

/* The netdev of an Ethernet port, or NULL. Call under RCU. */
static struct net_device *port_netdev(struct ib_device *dev, u32 port)
{
	return rdma_protocol_ib(dev, port) ? NULL : rcu_dereference(dev->port_data[port].netdev);
}

static bool netdev_is_down(const struct net_device *ndev)
{
	return !netif_running(ndev) || !netif_carrier_ok(ndev);
}

/*
 * Is the port known to be down? On Ethernet the netdev decides, as some drivers
 * send no event for a change of the carrier, or miss the first. But the netdev
 * of a bonded port is only one of its links, so that counts only if the driver
 * agrees or the whole bond is down. Any context.
 */
bool rdma_restrack_port_is_down(struct ib_device *dev, u32 port)
{
	struct rdma_restrack_port *record = port_record(dev, port);
	struct net_device *ndev, *bond;

	if (!record)
		return false;

	guard(rcu)();
	ndev = port_netdev(dev, port);
	if (!ndev)
		return READ_ONCE(record->state) == IB_PORT_DOWN;
	if (!netdev_is_down(ndev))
		return false;

	bond = netif_is_lag_port(ndev) ? netdev_master_upper_dev_get_rcu(ndev) : NULL;
	return !bond || netdev_is_down(bond) || READ_ONCE(record->state) == IB_PORT_DOWN;
}

/* Return the active MTU of an InfiniBand or RoCE port, or 0 if it is not known. Any context. */
enum ib_mtu rdma_restrack_port_mtu(struct ib_device *dev, u32 port)
{
	struct rdma_restrack_port *record = port_record(dev, port);
	struct net_device *ndev;

	/* rdmavt takes a path MTU above the active one, and lowers it by itself */
	if (!record || dev->ops.driver_id == RDMA_DRIVER_HFI1 ||
	    dev->ops.driver_id == RDMA_DRIVER_QIB)
		return 0;
	if (rdma_protocol_ib(dev, port))
		return READ_ONCE(record->mtu);
	if (!rdma_protocol_roce(dev, port))
		return 0;

	/* No event announces a new MTU on RoCE */
	guard(rcu)();
	ndev = port_netdev(dev, port);
	return ndev ? iboe_get_mtu(READ_ONCE(ndev->mtu)) : 0;
}
