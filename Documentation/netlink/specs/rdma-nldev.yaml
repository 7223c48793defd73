# SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
---
name: rdma-nldev
protocol: netlink-raw
uapi-header: rdma/rdma_netlink_private.h
protonum: 20

doc: >-
  The resource tables of RDMA devices, which belong to the RDMA_NL_NLDEV client
  of NETLINK_RDMA. The value of an operation is its message type,
  RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command). A row is the set of attributes that
  describes one object. The reply to a lookup (do) is one row. Each reply to a
  dump names the device and has a nest with one entry for each row. An attribute
  that has no value is left out.

# tools/rdma/nldev_gen.py generates code and documentation from this file. It
# covers the definitions that name no header, the attributes from res-owner on,
# and the filters. Run it after every change, and commit its output.

definitions:
  -
    name: poll-ctx
    type: enum
    header: rdma/ib_verbs.h
    enum-name: ib-poll-context
    name-prefix: ib-poll-
    entries:
      - softirq
      - workqueue
      - unbound-workqueue
      - direct
  -
    name: print-type
    type: enum
    header: rdma/rdma_netlink.h
    enum-name: rdma-nldev-print-type
    name-prefix: rdma-nldev-print-type-
    entries:
      - unspec
      - hex
  -
    name: qp-type
    type: enum
    header: rdma/ib_verbs.h
    enum-name: ib-qp-type
    name-prefix: ib-qpt-
    entries:
      -
        name: smi
      -
        name: gsi
      -
        name: rc
      -
        name: uc
      -
        name: ud
      -
        name: raw-ipv6
      -
        name: raw-ethertype
      -
        name: raw-packet
        value: 8
      -
        name: xrc-ini
      -
        name: xrc-tgt
      -
        name: driver
        value: 255
  -
    name: qp-state
    type: enum
    header: rdma/ib_verbs.h
    enum-name: ib-qp-state
    name-prefix: ib-qps-
    entries:
      - reset
      - init
      - rtr
      - rts
      - sqd
      - sqe
      - err
  -
    name: mig-state
    type: enum
    header: rdma/ib_verbs.h
    enum-name: ib-mig-state
    name-prefix: ib-mig-
    entries:
      - migrated
      - rearm
      - armed
  -
    name: srq-type
    type: enum
    header: rdma/ib_verbs.h
    enum-name: ib-srq-type
    name-prefix: ib-srqt-
    entries:
      - basic
      - xrc
      - tm
  -
    name: port-space
    type: enum
    header: rdma/rdma_user_cm.h
    enum-name: rdma-ucm-port-space
    name-prefix: rdma-ps-
    entries:
      -
        name: ipoib
        value: 0x2
      -
        name: tcp
        value: 0x106
      -
        name: udp
        value: 0x111
      -
        name: ib
        value: 0x13f
  -
    name: counter-mode
    type: enum
    header: rdma/rdma_netlink.h
    enum-name: rdma-nl-counter-mode
    name-prefix: rdma-counter-mode-
    entries:
      - none
      - auto
      - manual
  -
    name: node-type
    type: enum
    header: rdma/ib_verbs.h
    enum-name:
    name-prefix: rdma-node-
    value-start: 1
    entries:
      - ib-ca
      - ib-switch
      - ib-router
      - rnic
      - usnic
      - usnic-udp
      - unspecified
  -
    name: object-type
    type: enum
    header: rdma/ib_user_ioctl_cmds.h
    enum-name: uverbs-default-objects
    name-prefix: uverbs-object-
    entries:
      - device
      - pd
      - comp-channel
      - cq
      - qp
      - srq
      - ah
      - mr
      - mw
      - flow
      - xrcd
      - rwq-ind-tbl
      - wq
      - flow-action
      - dm
      - counters
      - async-event
      - dmah
      - dmabuf
      - comp-cntr
  -
    name: mr-access
    type: flags
    header: rdma/ib_user_ioctl_verbs.h
    enum-name: ib-uverbs-access-flags
    name-prefix: ib-uverbs-access-
    entries:
      -
        name: local-write
      -
        name: remote-write
      -
        name: remote-read
      -
        name: remote-atomic
      -
        name: mw-bind
      -
        name: zero-based
      -
        name: on-demand
      -
        name: hugetlb
      -
        name: flush-global
      -
        name: flush-persistent
      -
        name: relaxed-ordering
        value: 20
  -
    name: res-owner
    type: enum
    enum-name: rdma-nl-res-owner
    name-prefix: rdma-nl-res-owner-
    value-start: 1
    doc: The kind of owner that an object has.
    entries:
      -
        name: user
        doc: A live process. res-pid has its pid.
      -
        name: kernel
        doc: A kernel module. res-kern-name has its name.
      -
        name: exited
        doc: >-
          A process that has exited. The object still exists because something
          else, such as a child process, keeps the file open.
      -
        name: foreign
        doc: A live process outside the reader's pid namespace.
  -
    name: cm-state
    type: enum
    enum-name: rdma-nl-cm-state
    name-prefix: rdma-nl-cm-state-
    doc: The internal state of a cm_id, sent in res-state.
    entries:
      -
        name: idle
        doc: The cm_id has no address yet.
      -
        name: addr-query
        doc: The destination address is being resolved.
      -
        name: addr-resolved
        doc: The destination address is resolved.
      -
        name: route-query
        doc: The route is being resolved.
      -
        name: route-resolved
        doc: The route is resolved.
      -
        name: connect
        doc: The cm_id is connecting or connected.
      -
        name: disconnect
        doc: The connection has ended.
      -
        name: addr-bound
        doc: The cm_id is bound to a local address.
      -
        name: listen
        doc: The cm_id is listening.
      -
        name: device-removal
        doc: The cm_id's device is being removed.
      -
        name: destroying
        doc: The cm_id is being destroyed.
      -
        name: addrinfo-query
        doc: An InfiniBand service is being looked up.
      -
        name: addrinfo-resolved
        doc: The InfiniBand service was found.
  -
    name: cm-role
    type: enum
    enum-name: rdma-nl-cm-role
    name-prefix: rdma-nl-cm-role-
    value-start: 1
    doc: The part that a cm_id plays in a connection.
    entries:
      -
        name: listen
        doc: A listener, which waits for connect requests.
      -
        name: active
        doc: The client's end, which resolves an address and connects.
      -
        name: passive
        doc: >-
          The server's end, which was created for a connect request to a
          listener.
  -
    name: cm-event
    type: enum
    enum-name: rdma-nl-cm-event
    name-prefix: rdma-nl-cm-event-
    doc: >-
      The events of the RDMA CM. The values are those of the event field of
      struct rdma_ucm_event_resp, and rdma_get_cm_event(3) describes them.
    entries:
      - addr-resolved
      - addr-error
      - route-resolved
      - route-error
      - connect-request
      - connect-response
      - connect-error
      - unreachable
      - rejected
      - established
      - disconnected
      - device-removal
      - multicast-join
      - multicast-error
      - addr-change
      - timewait-exit
      - addrinfo-resolved
      - addrinfo-error
      - user
      - internal
  -
    name: qp-cause
    type: enum
    enum-name: rdma-nl-qp-cause
    name-prefix: rdma-nl-qp-cause-
    value-start: 1
    doc: >-
      The reason for the first error of a QP since the QP was created or reset.
    entries:
      -
        name: modify
        doc: The QP's owner moved the QP to the error state.
      -
        name: cm
        doc: The QP's connection was refused, closed or lost.
      -
        name: fatal
        doc: The device reported a fatal error of the QP, with no details.
      -
        name: retry-exceeded
        doc: The peer did not acknowledge a request, and the retries ran out.
      -
        name: rnr-retry-exceeded
        doc: The peer had no receive posted, and the RNR retries ran out.
      -
        name: remote-access
        doc: >-
          The responder denied access to its memory, for example for a wrong
          rkey. Both the requester and the responder report this cause.
      -
        name: invalid-request
        doc: >-
          The responder found a request invalid. Both the requester and the
          responder report this cause.
      -
        name: no-buffer
        doc: >-
          On iWARP, a message arrived when no receive was posted, or the receive
          was too short. Both ends report this cause.
      -
        name: remote-operation
        doc: >-
          The peer could not complete a request because of an error on its own
          side.
      -
        name: local-length
        doc: >-
          A local work request had a wrong length, such as a receive that was
          too short for the message.
      -
        name: local-protection
        doc: A local work request used memory that its lkey does not allow.
      -
        name: local-operation
        doc: A local work request failed for another reason.
      -
        name: protocol
        doc: A packet from the peer violated the transport protocol.
      -
        name: cq-overflow
        doc: A completion did not fit in the QP's CQ.
      -
        name: pkey
        doc: A security module revoked the QP's access to its P_Key.
      -
        name: port-down
        doc: >-
          The QP ran out of retries, could not send, or was failed by its
          device, while its port was down.
      -
        name: protection
        doc: >-
          A memory key or an address was refused, and the adapter does not say
          whether it was in a local work request or in a request of the peer.
      -
        name: killed
        doc: An administrator has broken the connection.
  -
    name: cm-phase
    type: enum
    enum-name: rdma-nl-cm-phase
    name-prefix: rdma-nl-cm-phase-
    doc: How far the connection of a cm_id has progressed.
    entries:
      -
        name: idle
        doc: The cm_id is new, or only bound to a local address.
      -
        name: resolving
        doc: The address or the route is being resolved.
      -
        name: resolved
        doc: >-
          The address or the route is resolved, and the owner has not taken the
          next step yet.
      -
        name: listening
        doc: The cm_id waits for connect requests.
      -
        name: connecting
        doc: The client has sent its connect request.
      -
        name: requested
        doc: >-
          A connect request has arrived, and the server has not accepted or
          rejected it yet.
      -
        name: accepted
        doc: >-
          The server has accepted, and the client has not completed the
          handshake yet. Both ends have this phase.
      -
        name: established
        doc: The connection is up.
      -
        name: closing
        doc: >-
          This end has disconnected and waits for the peer's answer, or the
          cm_id is being destroyed.
      -
        name: closed
        doc: The connection has ended.
      -
        name: rejected
        doc: One of the two ends rejected the connection.
      -
        name: failed
        doc: The cm_id failed for a reason other than a reject.
  -
    name: cm-reason
    type: enum
    enum-name: rdma-nl-cm-reason
    name-prefix: rdma-nl-cm-reason-
    value-start: 1
    doc: >-
      Why a call was refused, or why a connection was rejected, failed, or
      closed abnormally.
    entries:
      -
        name: other
        doc: >-
          No other value fits. If an event gave an error number, res-cm-status
          has it.
      -
        name: no-listener
        doc: Nothing listens on that port at the peer.
      -
        name: rejected-by-peer
        doc: The peer rejected the connection.
      -
        name: rejected-locally
        doc: This end rejected the connection.
      -
        name: refused
        doc: >-
          On iWARP, the TCP connection was refused or reset. Most often nothing
          listens on that port.
      -
        name: abandoned
        doc: The peer gave up in the middle of the handshake.
      -
        name: stale
        doc: The peer still has an earlier connection with the same QP.
      -
        name: backlog-full
        doc: The listener's backlog was full.
      -
        name: timeout
        doc: The peer did not answer in time (ETIMEDOUT).
      -
        name: reset
        doc: The connection was reset (ECONNRESET or EPIPE).
      -
        name: no-route
        doc: There is no route to the destination (ENETUNREACH).
      -
        name: unreachable
        doc: The destination host cannot be reached (EHOSTUNREACH).
      -
        name: no-device
        doc: No RDMA device serves the address (ENODEV).
      -
        name: device-removed
        doc: The cm_id's device was removed.
      -
        name: no-address
        doc: The address is not available (EADDRNOTAVAIL).
      -
        name: address-in-use
        doc: The local address and port are in use (EADDRINUSE).
      -
        name: no-memory
        doc: The kernel ran out of memory (ENOMEM).
      -
        name: invalid
        doc: An argument or the state was invalid (EINVAL).
      -
        name: permission
        doc: >-
          The process is not allowed to do this, for example to bind to a port
          below 1024 (EACCES or EPERM).
      -
        name: unsupported
        doc: >-
          The device or the kernel does not support the call or the address
          family.
      -
        name: no-path
        doc: >-
          On InfiniBand, the subnet administrator's answer had no path to the
          destination. A busy subnet administrator can answer so too.
      -
        name: no-subnet-manager
        doc: On InfiniBand, the port knows of no subnet manager.
      -
        name: join-refused
        doc: >-
          On InfiniBand, the subnet administrator refused to add the port to the
          multicast group.
      -
        name: unanswered
        doc: >-
          This end has disconnected from a peer that had stopped acknowledging
          data, or has destroyed the cm_id after waiting four seconds for the
          answer to its disconnect.
      -
        name: gave-up
        doc: >-
          This end destroyed the cm_id while its connect request was unanswered.
      -
        name: qp-error
        doc: >-
          On iWARP, the connection was closed because its QP failed. The QP's
          row has the cause.
      -
        name: killed
        doc: An administrator has broken the connection.
  -
    name: mr-kind
    type: enum
    enum-name: rdma-nl-mr-kind
    name-prefix: rdma-nl-mr-kind-
    value-start: 1
    doc: The kind of memory behind a user MR.
    entries:
      -
        name: pinned
        doc: Process memory, pinned for as long as the MR exists.
      -
        name: odp
        doc: Process memory with on-demand paging, which is not pinned.
      -
        name: dmabuf
        doc: A dma-buf, such as GPU memory.
      -
        name: dm
        doc: Memory on the RDMA device.
  -
    name: failed-cause
    type: enum
    enum-name: rdma-nl-failed-cause
    name-prefix: rdma-nl-failed-cause-
    value-start: 1
    doc: Why the kernel refused to create an object or to modify a QP.
    entries:
      -
        name: memlock
        doc: >-
          The process would have exceeded RLIMIT_MEMLOCK. The row also has
          res-failed-bytes and res-failed-limit.
      -
        name: cgroup
        doc: The hca_object limit of the rdma cgroup was reached.
      -
        name: address
        doc: >-
          The address range is not mapped with the requested access rights. The
          row also has res-failed-bytes.
      -
        name: driver
        doc: The driver returned an error, and only the errno is known.
      -
        name: invalid-port
        doc: >-
          The device has no such port, or the path names another port than the
          QP's.
      -
        name: no-grh
        doc: >-
          The path has no global route header (is_global), which RoCE requires.
      -
        name: no-gid
        doc: The source GID index is empty, or is outside the port's table.
      -
        name: gid-mismatch
        doc: One of the two GIDs is an IPv4 address, and the other is not.
      -
        name: no-route
        doc: The source GID's network interface has no route to the destination.
      -
        name: no-neighbour
        doc: >-
          The destination, or the gateway to it, does not answer ARP or
          neighbour discovery.
      -
        name: alt-path
        doc: The alternate path is invalid, or the port does not support one.
      -
        name: invalid-state
        doc: The QP cannot go from its state to the requested one.
      -
        name: invalid-mask
        doc: >-
          The change of state lacks an attribute that it needs, or has one that
          it does not allow.
      -
        name: privileged-qkey
        doc: The Q_Key is a controlled one, which the process may not set.
      -
        name: too-large
        doc: >-
          A size is above the limit of the device. The row also has
          res-failed-field, res-failed-asked and res-failed-limit.
      -
        name: device-full
        doc: >-
          The device already has as many objects of this type as it allows. The
          row also has res-failed-field and res-failed-limit.
  -
    name: res-event
    type: enum
    enum-name: rdma-nl-res-event
    name-prefix: rdma-nl-res-event-
    value-start: 1
    doc: What an event reports about an object.
    entries:
      -
        name: new
        doc: The object was created.
      -
        name: change
        doc: The object changed.
      -
        name: del
        doc: The object was destroyed.
      -
        name: failure
        doc: >-
          The kernel refused a call. The row is that of the QP or the cm_id that
          the call was made on. For a create, it is that of the context.
  -
    name: failed-field
    type: enum
    enum-name: rdma-nl-failed-field
    name-prefix: rdma-nl-failed-field-
    value-start: 1
    doc: The size or the count that a refused call was about.
    entries:
      -
        name: max-send-wr
        doc: The depth of a QP's send queue.
      -
        name: max-recv-wr
        doc: The depth of a QP's receive queue.
      -
        name: max-send-sge
        doc: The scatter/gather entries of a send.
      -
        name: max-recv-sge
        doc: The scatter/gather entries of a receive.
      -
        name: max-inline-data
        doc: The bytes of inline data of a send.
      -
        name: max-rd-atomic
        doc: The reads and atomics that a QP may have outstanding.
      -
        name: max-dest-rd-atomic
        doc: The reads and atomics that a QP's peer may have outstanding.
      -
        name: max-wr
        doc: The depth of an SRQ.
      -
        name: max-sge
        doc: The scatter/gather entries of a receive on an SRQ.
      -
        name: cqe
        doc: The depth of a CQ.
      -
        name: max-pd
        doc: The device's PDs.
      -
        name: max-cq
        doc: The device's CQs.
      -
        name: max-qp
        doc: The device's QPs.
      -
        name: max-srq
        doc: The device's SRQs.
      -
        name: max-mr
        doc: The device's MRs.
      -
        name: max-ah
        doc: The device's address handles.
      -
        name: max-mw
        doc: The device's memory windows.
  -
    name: cm-call
    type: enum
    enum-name: rdma-nl-cm-call
    name-prefix: rdma-nl-cm-call-
    value-start: 1
    doc: A call of the RDMA CM.
    entries:
      -
        name: bind
        doc: rdma_bind_addr()
      -
        name: listen
        doc: rdma_listen()
      -
        name: resolve-addr
        doc: rdma_resolve_addr()
      -
        name: resolve-route
        doc: rdma_resolve_route()
      -
        name: connect
        doc: rdma_connect()
      -
        name: accept
        doc: rdma_accept()
      -
        name: join
        doc: rdma_join_multicast()
  -
    name: path-fault
    type: enum
    enum-name: rdma-nl-path-fault
    name-prefix: rdma-nl-path-fault-
    value-start: 1
    doc: What is wrong with a QP's path now. If several apply, it is the first.
    entries:
      -
        name: port-down
        doc: The QP's port is down.
      -
        name: gid-gone
        doc: >-
          The QP's source GID has left the port's table. The QP does not recover
          if the address comes back.
      -
        name: mtu-too-large
        doc: >-
          The QP's path MTU is above the port's MTU, which is in
          res-qp-port-mtu.
  -
    name: link-change
    type: enum
    enum-name: rdma-nl-link-change
    name-prefix: rdma-nl-link-change-
    value-start: 1
    doc: What has happened to a port.
    entries:
      -
        name: port-up
        doc: The port has become active.
      -
        name: port-down
        doc: The port is no longer active.
      -
        name: gid-added
        doc: A GID was added to the port's table.
      -
        name: gid-removed
        doc: A GID was removed from the port's table.
  -
    name: gid-type
    type: enum
    enum-name: rdma-nl-gid-type
    name-prefix: rdma-nl-gid-type-
    value-start: 1
    doc: The protocol that a GID is used with.
    entries:
      -
        name: ib
        doc: InfiniBand. The one GID of an iWARP port has this type too.
      -
        name: roce-v1
        doc: RoCE v1, over plain Ethernet.
      -
        name: roce-v2
        doc: RoCE v2, over UDP.
  -
    name: cm-side
    type: enum
    enum-name: rdma-nl-cm-side
    name-prefix: rdma-nl-cm-side-
    value-start: 1
    doc: One end of a connection.
    entries:
      -
        name: local
        doc: This end.
      -
        name: peer
        doc: The other end.
  -
    name: qp-waiting
    type: enum
    enum-name: rdma-nl-qp-waiting
    name-prefix: rdma-nl-qp-waiting-
    value-start: 1
    doc: What the sends of a QP are waiting for.
    entries:
      -
        name: ack
        doc: Data has been sent, and the peer has not acknowledged it.
      -
        name: receiver
        doc: >-
          The peer has answered that it has no receive posted. On iWARP, its TCP
          window is closed.
  -
    name: res-tables
    type: flags
    header: rdma/rdma_netlink.h
    doc: >-
      The tables that have events. The bit number of a table is the number of
      its command.
    entries:
      -
        name: port
        value: 5
      -
        name: qp
        value: 10
      -
        name: cm-id
      -
        name: cq
      -
        name: mr
      -
        name: pd
      -
        name: ctx
        value: 22
      -
        name: srq
  -
    name: max-items
    type: const
    name-prefix: rdma-nl-res-filter-
    value: 64
    doc: The maximum number of filters in one request.
  -
    name: rdma-nl-res-prefix
    type: struct
    doc: >-
      An address prefix: the first len bits of an IPv6 address or a GID. Give an
      IPv4 address in its IPv4-mapped form, and add 96 to its length.
    members:
      -
        name: addr
        type: binary
        len: 16
        display-hint: ipv6
      -
        name: len
        type: u32
  -
    name: rdma-nl-res-range
    type: struct
    doc: The numbers from first to last inclusive, in host byte order.
    members:
      -
        name: first
        type: u32
      -
        name: last
        type: u32
  -
    name: private
    type: const
    header: rdma/rdma_netlink_private.h
    name-prefix: rdma-nldev-attr-
    value: 0x3f00
    doc: >-
      Not for upstream: the lowest of the private attribute numbers, which a
      kernel uses while it carries resource tracking out of tree.
  -
    name: res-feature
    type: flags
    header: rdma/rdma_netlink_private.h
    enum-name: rdma-nl-res-feature
    name-prefix: rdma-nl-res-feature-
    doc: >-
      The parts of resource tracking that a kernel has. This list is frozen: no
      bit will be added, moved or given a new meaning.
    entries:
      -
        name: owner
        doc: >-
          Every row has res-owner, rows can be truncated, and a dump can be
          filtered by res-pid, res-ctxn and res-owner.
      -
        name: ctx
        doc: >-
          The row of a context has its age, its owner's uid and cgroup, and its
          totals.
      -
        name: cm-id
        doc: Every cm_id is listed, with its role and its latest event.
      -
        name: fdinfo
        doc: /proc/PID/fdinfo has the keys that start with "rdma-".
      -
        name: released-attrs
        doc: Reserved. This kernel never sets the bit.
      -
        name: diag
        doc: >-
          Requests can have res-diag and res-no-query, and fdinfo has the keys
          that start with "uverbs-".
      -
        name: events
        doc: Requests can have res-event-tables and res-as-events.
      -
        name: filter
        doc: Requests can have res-filter and res-short-addrs.

attribute-sets:
  -
    name: nldev
    enum-name: rdma-nldev-attr
    name-prefix: rdma-nldev-attr-
    attributes:
      -
        name: pad
        value: 0
        type: pad
      -
        name: dev-index
        type: u32
      -
        name: dev-name
        type: string
      -
        name: port-index
        type: u32
      -
        name: dev-node-type
        value: 14
        type: u8
        enum: node-type
      -
        name: res-summary
        value: 15
        type: nest
        nested-attributes: summary
      -
        name: res-summary-entry
        type: nest
        multi-attr: true
        nested-attributes: summary-entry
      -
        name: res-summary-entry-name
        type: string
      -
        name: res-summary-entry-curr
        type: u64
      -
        name: res-qp
        type: nest
        nested-attributes: qp-table
        doc: >-
          In the reply to a dump, the rows of QPs. In the row of an SRQ or a
          counter, the QPs that use the SRQ or the counter.
      -
        name: res-qp-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-lqpn
        type: u32
      -
        name: res-rqpn
        type: u32
      -
        name: res-rq-psn
        type: u32
      -
        name: res-sq-psn
        type: u32
      -
        name: res-path-mig-state
        type: u8
        enum: mig-state
      -
        name: res-type
        type: u8
        doc: >-
          In the row of an SRQ, a value of srq-type. In other rows, a value of
          qp-type.
      -
        name: res-state
        type: u8
        doc: >-
          In the row of a QP, a value of qp-state. In the row of a cm_id, a
          value of cm-state.
      -
        name: res-pid
        value: 28
        type: u32
        doc: The pid of the owner, if the owner is a live process.
      -
        name: res-kern-name
        type: string
        doc: The name of the owner, if the owner is a kernel module.
      -
        name: res-cm-id
        type: nest
        nested-attributes: cm-id-table
      -
        name: res-cm-id-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-ps
        type: u32
        enum: port-space
      -
        name: res-src-addr
        type: binary
        doc: >-
          The source, as a socket address of the family AF_INET, AF_INET6 or
          AF_IB.
      -
        name: res-dst-addr
        type: binary
        doc: The destination, in the same format as res-src-addr.
      -
        name: res-cq
        value: 35
        type: nest
        nested-attributes: cq-table
      -
        name: res-cq-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-cqe
        type: u32
      -
        name: res-usecnt
        type: u64
      -
        name: res-poll-ctx
        type: u8
        enum: poll-ctx
      -
        name: res-mr
        type: nest
        nested-attributes: mr-table
      -
        name: res-mr-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-rkey
        type: u32
      -
        name: res-lkey
        type: u32
      -
        name: res-iova
        type: u64
      -
        name: res-mrlen
        value: 45
        type: u64
      -
        name: res-pd
        type: nest
        nested-attributes: pd-table
      -
        name: res-pd-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-local-dma-lkey
        type: u32
      -
        name: res-unsafe-global-rkey
        type: u32
      -
        name: ndev-index
        type: u32
      -
        name: ndev-name
        type: binary
        doc: >-
          The name of a network interface, ending in a NUL. The type is not
          string, because the name may not be valid UTF-8.
      -
        name: driver
        value: 52
        type: nest
        nested-attributes: driver
      -
        name: driver-string
        value: 54
        type: string
        multi-attr: true
      -
        name: driver-print-type
        type: u8
        multi-attr: true
        enum: print-type
      -
        name: driver-s32
        type: s32
        multi-attr: true
      -
        name: driver-u32
        type: u32
        multi-attr: true
      -
        name: driver-s64
        type: s64
        multi-attr: true
      -
        name: driver-u64
        type: u64
        multi-attr: true
      -
        name: res-pdn
        type: u32
      -
        name: res-cqn
        type: u32
      -
        name: res-mrn
        type: u32
      -
        name: res-cm-idn
        type: u32
      -
        name: res-ctxn
        value: 64
        type: u32
      -
        name: netns-mode
        name-prefix: rdma-nldev-sys-attr-
        value: 66
        type: u8
      -
        name: stat-mode
        value: 74
        type: u32
        enum: counter-mode
      -
        name: stat-res
        type: u32
        doc: >-
          The kind of object whose counters are wanted, given as the attribute
          number of res-qp or res-mr.
      -
        name: stat-auto-mode-mask
        type: u32
      -
        name: stat-counter
        type: nest
        nested-attributes: counter-table
      -
        name: stat-counter-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: stat-counter-id
        type: u32
      -
        name: stat-hwcounters
        type: nest
        nested-attributes: hwcounters
      -
        name: stat-hwcounter-entry
        type: nest
        multi-attr: true
        nested-attributes: hwcounter
      -
        name: stat-hwcounter-entry-name
        type: string
      -
        name: stat-hwcounter-entry-value
        type: u64
      -
        name: dev-dim
        value: 84
        type: u8
      -
        name: res-raw
        type: binary
        doc: The object in a format that the driver defines.
      -
        name: res-ctx
        value: 86
        type: nest
        nested-attributes: ctx-table
      -
        name: res-ctx-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-srq
        type: nest
        nested-attributes: srq-table
      -
        name: res-srq-entry
        type: nest
        multi-attr: true
        nested-attributes: nldev
      -
        name: res-srqn
        type: u32
      -
        name: min-range
        type: u32
        doc: The first of a range of QP numbers. max-range is the last.
      -
        name: max-range
        type: u32
      -
        name: copy-on-fork
        name-prefix: rdma-nldev-sys-attr-
        type: u8
      -
        name: privileged-qkey-mode
        name-prefix: rdma-nldev-sys-attr-
        value: 96
        type: u8
      -
        name: driver-details
        value: 97
        type: u8
        doc: If not 0, also include the QPs that a driver uses internally.
      -
        name: res-subtype
        type: string
      -
        name: monitor-mode
        name-prefix: rdma-nldev-sys-attr-
        value: 103
        type: u8
      -
        name: res-summary-entry-max
        value: 118
        type: u64
      -
        name: res-owner
        value: 0x3f00
        type: u8
        enum: res-owner
        doc: >-
          Reply: the kind of owner that the object has. Dump request: send only
          the objects with this kind of owner. res-pid and res-ctxn filter a
          dump in the same way.
      -
        name: res-creator-pid
        value: 0x3f03
        type: u32
        doc: >-
          The pid that the owner had, if the owner has exited. Left out if the
          reader would not have been allowed to inspect that process.
      -
        name: res-creator-comm
        type: binary
        doc: >-
          The command name that the process had when it became the owner. Sent
          if the owner has exited, and in events also for a live owner. Left out
          if the reader would not have been allowed to inspect that process. The
          name ends in a NUL, and may not be valid UTF-8.
      -
        name: res-truncated
        value: 0x3f01
        type: flag
        doc: >-
          The row is incomplete, because it was too large for the message or
          because the driver could not query the object. res-errno tells the two
          cases apart.
      -
        name: res-errno
        value: 0x3f36
        type: u32
        doc: >-
          Why the row is truncated: EMSGSIZE if the row was too large, and
          otherwise the driver's error as a positive errno.
      -
        name: res-full
        value: 0x3f02
        type: flag
        doc: >-
          Request: the reader accepts messages of up to 32 KiB, and wants a
          truncated row in place of an error when the whole row cannot be sent.
          New programs should set this flag in every request.
      -
        name: res-features
        name-prefix: rdma-nldev-sys-attr-
        value: 0x3fff
        type: u32
        enum: res-feature
        doc: >-
          The parts of resource tracking that this kernel has. Sent in the reply
          to RDMA_NLDEV_CMD_SYS_GET if the request has res-full.
      -
        name: res-uid
        value: 0x3f05
        type: u32
        doc: >-
          The effective uid that the process had when it became the owner. Left
          out if the reader is not allowed to inspect that process.
      -
        name: res-cgroup-id
        type: u64
        doc: >-
          The id of the v2 cgroup that the process was in when it became the
          owner. Left out if the reader is not allowed to inspect that process.
      -
        name: res-age
        type: u64
        doc: >-
          A time in milliseconds. For a context, the time since its creation.
          For a cm_id, the time since its creation or its latest event or change
          of phase. For a QP, the time since its state last changed.
      -
        name: res-netns-ino
        type: u32
        doc: >-
          The inode number of a cm_id's net namespace. Left out if the reader is
          in the same namespace.
      -
        name: res-cm-link-type
        type: u16
        doc: >-
          The hardware type of the network interface that a cm_id is bound to,
          such as ARPHRD_ETHER of linux/if_arp.h.
      -
        name: res-cm-role
        type: u8
        enum: cm-role
        doc: Whether a cm_id is a listener, a client's end or a server's end.
      -
        name: res-cm-event
        type: u8
        enum: cm-event
        doc: The latest RDMA CM event of a cm_id.
      -
        name: res-cm-status
        type: s32
        doc: >-
          The status of the event in res-cm-event: 0, a negative errno, or the
          reason code of a reject.
      -
        name: res-cm-listener
        type: u32
        doc: The res-cm-idn of the listener for which this cm_id was created.
      -
        name: res-cm-backlog
        type: u32
        doc: >-
          How many connect requests may wait for a user listener to read them.
      -
        name: res-cm-pending
        type: u32
        doc: >-
          How many connect requests are waiting for a user listener to read
          them.
      -
        name: res-diag
        type: flag
        doc: >-
          Request: also send the diagnostic attributes, such as a QP's peer and
          first error. Reply: set in each row, so that a missing attribute means
          "no value" and not "old kernel".
      -
        name: res-withheld
        type: flag
        doc: >-
          In a row: some diagnostic attributes are left out because the reader
          is not allowed to see them. In the reply to RDMA_NLDEV_CMD_MONITOR:
          the subscriber will receive only the events of owners that it is
          allowed to inspect.
      -
        name: res-qp-last-state
        type: u8
        enum: qp-state
        doc: >-
          The state that a QP was last moved to, or that its driver last
          reported. Unlike res-state, this value needs no query of the device,
          and can be out of date.
      -
        name: res-qp-cause
        type: u8
        enum: qp-cause
        doc: The reason for a QP's first error.
      -
        name: res-qp-send-cqn
        type: u32
        doc: The res-cqn of a QP's send CQ.
      -
        name: res-qp-recv-cqn
        type: u32
        doc: The res-cqn of a QP's receive CQ.
      -
        name: res-qp-sgid-index
        type: u8
        doc: The index of the source GID of a QP's path.
      -
        name: res-qp-dlid
        type: u32
        doc: The destination LID of a QP's path, on InfiniBand and OPA.
      -
        name: res-qp-sl
        type: u8
        doc: The service level of a QP's path.
      -
        name: res-qp-tclass
        type: u8
        doc: The traffic class of a QP's path.
      -
        name: res-qp-flow-label
        type: u32
        doc: The flow label of a QP's path.
      -
        name: res-qp-mtu
        type: u32
        doc: The path MTU of a QP, in bytes.
      -
        name: res-qp-timeout
        type: u8
        doc: The ACK timeout of a QP, encoded as in ibv_modify_qp(3).
      -
        name: res-qp-retry-cnt
        type: u8
        doc: How many times a QP resends a request that is not acknowledged.
      -
        name: res-qp-rnr-retry
        type: u8
        doc: >-
          How many times a QP resends a request for which the peer has no
          receive posted. 7 means without limit.
      -
        name: res-qp-min-rnr-timer
        type: u8
        doc: >-
          How long a QP with no receive posted asks its peer to wait, encoded as
          in ibv_modify_qp(3).
      -
        name: res-no-query
        type: flag
        doc: >-
          Request: do not call the driver, and leave out the attributes that
          only the driver can give. To test for support, set this flag in
          RDMA_NLDEV_CMD_SYS_GET: a kernel that knows the flag repeats it in the
          reply.
      -
        name: res-cm-phase
        type: u8
        enum: cm-phase
        doc: How far the connection of a cm_id has progressed.
      -
        name: res-cm-reason
        type: u8
        enum: cm-reason
        doc: >-
          Why the connection of a cm_id was rejected, failed, or closed
          abnormally.
      -
        name: res-cm-accepted
        type: u32
        doc: How many connect requests a listener has accepted.
      -
        name: res-cm-rejected
        type: u32
        doc: How many connect requests a listener has rejected.
      -
        name: res-cm-dropped
        type: u32
        doc: >-
          How many connect requests were dropped because a listener's backlog
          was full.
      -
        name: res-mr-kind
        type: u8
        enum: mr-kind
        doc: The kind of memory behind a user MR.
      -
        name: res-mr-access
        type: u32
        doc: >-
          The access flags of a user MR, from enum ib_uverbs_access_flags. Flags
          in the optional range may have no name.
      -
        name: res-mr-pinned
        type: u64
        doc: How many bytes the MRs of a context pin.
      -
        name: res-mr-pinned-peak
        type: u64
        doc: The highest value that res-mr-pinned has had in this context.
      -
        name: res-failures
        type: u32
        doc: >-
          How many calls the kernel has refused: creates in a context, modifies
          of a QP, or calls on a cm_id.
      -
        name: res-failed-type
        type: u16
        doc: >-
          The type of object of the last refused create, from enum
          uverbs_default_objects or a driver's own types.
      -
        name: res-failed-errno
        type: u32
        doc: The error of the last refused call, as a positive errno.
      -
        name: res-failed-cause
        type: u8
        enum: failed-cause
        doc: >-
          The cause of the last refused create or modify, if the cause is known.
      -
        name: res-failed-bytes
        type: u64
        doc: >-
          How many bytes the last refused create asked for. Sent for the causes
          memlock and address.
      -
        name: res-failed-limit
        type: u64
        doc: >-
          The limit that the last refused call would have exceeded. Sent for the
          causes memlock (in bytes), too-large and device-full.
      -
        name: res-event-tables
        type: u64
        enum: res-tables
        doc: >-
          In RDMA_NLDEV_CMD_MONITOR and its reply: the tables whose events the
          socket subscribes to. The bit number of a table is the number of its
          command, such as RDMA_NLDEV_CMD_RES_QP_GET.
      -
        name: res-event
        type: u8
        enum: res-event
        doc: >-
          What happened to the object. Sent only in an event, where the object's
          row follows.
      -
        name: res-event-time
        type: u64
        doc: When the event happened, in nanoseconds of CLOCK_REALTIME.
      -
        name: res-as-events
        type: flag
        doc: >-
          Request: send only the objects whose events the sender would receive
          as a subscriber, with the attributes that those events would have.
      -
        name: res-filter
        type: nest
        nested-attributes: filter
        doc: >-
          Dump request: send only the rows that match the filters in this nest.
      -
        name: res-short-addrs
        type: flag
        doc: >-
          Request: send each socket address with the size of its own family,
          such as that of struct sockaddr_in, and not padded to struct
          sockaddr_storage.
      -
        name: res-last-attr
        value: 0x3f37
        type: u16
        doc: >-
          The highest attribute number that this kernel knows. Sent in each row
          that has res-diag. If a row lacks an attribute with a higher number,
          that says nothing about the object.
      -
        name: res-failed-state
        type: u8
        enum: qp-state
        doc: The state that the last refused modify of a QP asked for.
      -
        name: res-failed-src-addr
        type: binary
        doc: >-
          The local address of the last refused call on a cm_id, in the format
          of res-src-addr.
      -
        name: res-failed-dst-addr
        type: binary
        doc: >-
          The peer that the last refused call asked for, in the format of
          res-src-addr. For a join, the multicast group.
      -
        name: res-failed-sgid-index
        type: u8
        doc: >-
          The source GID index that the last refused modify or address handle
          asked for.
      -
        name: res-failed-dlid
        type: u32
        doc: >-
          The destination LID that the last refused modify or address handle
          asked for, on InfiniBand and OPA.
      -
        name: res-failed-field
        type: u8
        enum: failed-field
        doc: >-
          The size or the count that res-failed-asked and res-failed-limit are
          about.
      -
        name: res-failed-asked
        type: u64
        doc: The size that the last refused call asked for.
      -
        name: res-failed-call
        type: u8
        enum: cm-call
        doc: The last call that was refused on a cm_id.
      -
        name: res-failed-reason
        type: u8
        enum: cm-reason
        doc: Why that call was refused.
      -
        name: res-qp-path-fault
        type: u8
        enum: path-fault
        doc: What is wrong with a QP's path now.
      -
        name: res-qp-port-mtu
        type: u32
        doc: >-
          The MTU of a QP's port, in bytes. Sent with the fault mtu-too-large.
      -
        name: res-link-change
        type: u8
        enum: link-change
        doc: In the event of a port, what has happened to it.
      -
        name: res-gid-index
        type: u32
        doc: >-
          In the event of a GID, its index in the table. The GID is in
          res-src-addr.
      -
        name: res-gid-type
        type: u8
        enum: gid-type
        doc: In the event of a GID, its type.
      -
        name: res-cm-closed-by
        type: u8
        enum: cm-side
        doc: Which end began to close the connection of a cm_id.
      -
        name: res-cm-reject-data
        type: binary
        doc: >-
          The first 8 bytes of the private data that a kernel cm_id has sent or
          received with a reject, padded with zeros. NVMe-oF and SRP have their
          own reasons there.
      -
        name: res-exit-code
        type: u8
        doc: >-
          The exit code of a context's owner, if it exited with the context's
          file open. Left out if the reader is not allowed to inspect that
          process.
      -
        name: res-exit-signal
        type: u8
        doc: In place of res-exit-code, the signal that killed the owner.
      -
        name: res-progress
        type: flag
        doc: >-
          Request: ask the driver how far the queues have come. Reply: the
          driver was asked. It is not asked with res-no-query, or if the reader
          may not see the object's peer.
      -
        name: res-qp-sq-pending
        type: u32
        doc: >-
          How many work requests in the send queue have not completed. mlx5
          counts blocks of 64 bytes, of which a work request takes one or more.
      -
        name: res-qp-rq-posted
        type: u32
        doc: How many receives are posted to a QP that has no SRQ.
      -
        name: res-qp-retransmits
        type: u64
        doc: How often a QP has sent data again because it was not acknowledged.
      -
        name: res-qp-rnr-naks
        type: u64
        doc: How often the peer has answered that it has no receive posted.
      -
        name: res-qp-tx-bytes
        type: u64
        doc: The bytes that a QP has sent, without those that it sent again.
      -
        name: res-qp-rx-bytes
        type: u64
        doc: The bytes that a QP has received, without duplicates.
      -
        name: res-qp-idle
        type: u64
        doc: >-
          The milliseconds since a QP last moved data. With res-qp-waiting,
          since its sends last made progress.
      -
        name: res-qp-waiting
        type: u8
        enum: qp-waiting
        doc: What the sends of a QP are waiting for, if anything.
      -
        name: res-cq-pending
        type: u32
        doc: How many completions have not been polled.
      -
        name: res-srq-posted
        type: u32
        doc: How many receives are posted to an SRQ.
      -
        name: res-label
        type: string
        doc: >-
          What a kernel user calls the connection of a cm_id or a QP, such as
          nvme0/q1.
      -
        name: res-heir-pid
        type: u32
        doc: >-
          If the owner of a context has exited: another process that has made a
          call on the context, and is still alive. 0 if that process is outside
          the reader's pid namespace.
      -
        name: res-creator-sid
        type: u32
        doc: >-
          If the owner of a context has exited: the session that it was in when
          it opened the context. Left out if the reader would not have been
          allowed to inspect that process.
      -
        name: res-cgroup-path
        type: string
        doc: >-
          If the owner of a context has exited, and in events: the path of the
          deepest cgroup that the owner was in when it opened the context, in
          the unified hierarchy or one that has a controller. Left out if the
          reader is in a cgroup namespace, or would not have been allowed to
          inspect that process.
      -
        name: res-skip-repeats
        type: flag
        doc: >-
          In RDMA_NLDEV_CMD_MONITOR: leave out the routine events of QPs and
          cm_ids that only repeat what their process has just done.
      -
        name: res-cookie
        type: u64
        doc: >-
          Tells an object from others that have had its number. Request for
          rows, with any value: add this attribute to each row. Request of
          res-kill: the value from the object's row.
  -
    name: summary
    subset-of: nldev
    attributes:
      -
        name: res-summary-entry
  -
    name: summary-entry
    subset-of: nldev
    attributes:
      -
        name: pad
      -
        name: res-summary-entry-name
      -
        name: res-summary-entry-curr
      -
        name: res-summary-entry-max
  -
    name: driver
    subset-of: nldev
    doc: >-
      The fields that a driver adds to a row. Each field is a sequence of
      attributes: a string with the field's name, an optional print type, and
      the value.
    attributes:
      -
        name: pad
      -
        name: driver-string
      -
        name: driver-print-type
      -
        name: driver-s32
      -
        name: driver-u32
      -
        name: driver-s64
      -
        name: driver-u64
  -
    name: ctx-table
    subset-of: nldev
    attributes:
      -
        name: res-ctx-entry
  -
    name: pd-table
    subset-of: nldev
    attributes:
      -
        name: res-pd-entry
  -
    name: cq-table
    subset-of: nldev
    attributes:
      -
        name: res-cq-entry
  -
    name: mr-table
    subset-of: nldev
    attributes:
      -
        name: res-mr-entry
  -
    name: qp-table
    subset-of: nldev
    attributes:
      -
        name: res-qp-entry
  -
    name: srq-table
    subset-of: nldev
    attributes:
      -
        name: res-srq-entry
  -
    name: cm-id-table
    subset-of: nldev
    attributes:
      -
        name: res-cm-id-entry
  -
    name: counter-table
    subset-of: nldev
    attributes:
      -
        name: stat-counter-entry
  -
    name: hwcounters
    subset-of: nldev
    attributes:
      -
        name: stat-hwcounter-entry
  -
    name: hwcounter
    subset-of: nldev
    attributes:
      -
        name: pad
      -
        name: stat-hwcounter-entry-name
      -
        name: stat-hwcounter-entry-value
  -
    name: filter
    enum-name: rdma-nl-res-filter
    name-prefix: rdma-nl-res-filter-
    doc: >-
      The filters in res-filter. A row is sent if it matches at least one filter
      of each type that the request has. A value that the reader is not allowed
      to see matches every filter.
    attributes:
      -
        name: src-addr
        type: binary
        struct: rdma-nl-res-prefix
        multi-attr: true
        doc: The source address of a cm_id or a QP has this prefix.
      -
        name: dst-addr
        type: binary
        struct: rdma-nl-res-prefix
        multi-attr: true
        doc: The destination address of a cm_id or a QP has this prefix.
      -
        name: addr
        type: binary
        struct: rdma-nl-res-prefix
        multi-attr: true
        doc: Either address of a cm_id or a QP has this prefix.
      -
        name: src-port
        type: binary
        struct: rdma-nl-res-range
        multi-attr: true
        doc: The source port of a cm_id is in this range.
      -
        name: dst-port
        type: binary
        struct: rdma-nl-res-range
        multi-attr: true
        doc: The destination port of a cm_id is in this range.
      -
        name: port
        type: binary
        struct: rdma-nl-res-range
        multi-attr: true
        doc: Either port of a cm_id is in this range.
      -
        name: phase
        type: u8
        enum: cm-phase
        multi-attr: true
        doc: A cm_id is in this phase.
      -
        name: uid
        type: binary
        struct: rdma-nl-res-range
        multi-attr: true
        doc: >-
          The owner's effective uid is in this range. The current uid is tested
          if the owner is alive. Otherwise a context or a cm_id is tested by its
          recorded uid, and any other object gives the same result as its
          context.
      -
        name: cgroup-id
        type: u64
        multi-attr: true
        doc: >-
          The owner is in this v2 cgroup or in a descendant of it. The current
          cgroup is tested if the owner is alive, and otherwise the recorded
          cgroup.

operations:
  name-prefix: rdma-nldev-cmd-
  enum-name: rdma-nldev-command
  list:
    -
      name: sys-get
      doc: Get the settings of the RDMA subsystem.
      value: 5126
      attribute-set: nldev
      do:
        request:
          attributes:
            - res-full
            - res-no-query
        reply:
          attributes:
            - netns-mode
            - privileged-qkey-mode
            - monitor-mode
            - copy-on-fork
            - res-features
            - res-no-query
    -
      name: res-get
      doc: Count the objects of a device, or of each device.
      value: 5129
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - driver-details
            - res-full
        reply: &summary
          attributes:
            - dev-index
            - dev-name
            - res-summary
      dump:
        request:
          attributes:
            - driver-details
            - res-full
        reply: *summary
    -
      name: res-ctx-get
      doc: Get verbs contexts.
      value: 5142
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - res-ctxn
            - res-full
            - res-diag
            - res-no-query
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-ctxn
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - res-uid
            - res-cgroup-id
            - res-age
            - res-summary
            - res-mrlen
            - res-mr-pinned
            - res-mr-pinned-peak
            - res-failures
            - res-failed-type
            - res-failed-errno
            - res-failed-cause
            - res-failed-bytes
            - res-failed-limit
            - res-last-attr
            - res-withheld
            - res-failed-dst-addr
            - res-failed-sgid-index
            - res-failed-dlid
            - res-failed-field
            - res-failed-asked
            - res-exit-code
            - res-exit-signal
            - res-heir-pid
            - res-creator-sid
            - res-cgroup-path
      dump:
        request: &dump-request
          attributes:
            - dev-index
            - res-pid
            - res-owner
            - res-full
            - res-diag
            - res-no-query
            - res-as-events
            - res-filter
            - res-ctxn
            - res-progress
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-ctx
    -
      name: res-pd-get
      doc: Get protection domains.
      value: 5134
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - res-pdn
            - res-full
            - res-diag
            - res-no-query
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-pdn
            - res-ctxn
            - res-usecnt
            - res-local-dma-lkey
            - res-unsafe-global-rkey
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - res-last-attr
      dump:
        request: *dump-request
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-pd
    -
      name: res-cq-get
      doc: Get completion queues.
      value: 5132
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - res-cqn
            - res-full
            - res-diag
            - res-no-query
            - res-progress
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-cqn
            - res-ctxn
            - res-cqe
            - res-usecnt
            - res-poll-ctx
            - dev-dim
            - driver
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - res-last-attr
            - res-progress
            - res-cq-pending
      dump:
        request: *dump-request
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-cq
    -
      name: res-mr-get
      doc: Get memory regions.
      value: 5133
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - res-mrn
            - res-full
            - res-diag
            - res-no-query
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-mrn
            - res-pdn
            - res-ctxn
            - res-rkey
            - res-lkey
            - res-mrlen
            - driver
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - res-withheld
            - res-iova
            - res-mr-kind
            - res-mr-access
            - res-last-attr
      dump:
        request: *dump-request
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-mr
    -
      name: res-qp-get
      doc: Get queue pairs.
      value: 5130
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - port-index
            - res-lqpn
            - res-full
            - res-diag
            - res-no-query
            - res-short-addrs
            - res-progress
            - res-cookie
        reply:
          attributes:
            - dev-index
            - dev-name
            - port-index
            - res-lqpn
            - res-pdn
            - res-ctxn
            - res-rqpn
            - res-rq-psn
            - res-sq-psn
            - res-path-mig-state
            - res-type
            - res-subtype
            - res-state
            - driver
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - res-withheld
            - res-age
            - res-src-addr
            - res-dst-addr
            - res-srqn
            - res-cm-idn
            - res-qp-last-state
            - res-qp-cause
            - res-qp-send-cqn
            - res-qp-recv-cqn
            - res-qp-sgid-index
            - res-qp-dlid
            - res-qp-sl
            - res-qp-tclass
            - res-qp-flow-label
            - res-qp-mtu
            - res-qp-timeout
            - res-qp-retry-cnt
            - res-qp-rnr-retry
            - res-qp-min-rnr-timer
            - res-last-attr
            - res-failures
            - res-failed-errno
            - res-failed-cause
            - res-failed-limit
            - res-failed-state
            - res-failed-dst-addr
            - res-failed-sgid-index
            - res-failed-dlid
            - res-failed-field
            - res-failed-asked
            - res-qp-path-fault
            - res-qp-port-mtu
            - res-progress
            - res-qp-sq-pending
            - res-qp-rq-posted
            - res-qp-retransmits
            - res-qp-rnr-naks
            - res-qp-tx-bytes
            - res-qp-rx-bytes
            - res-qp-idle
            - res-qp-waiting
            - res-label
            - res-cookie
      dump:
        request:
          attributes:
            - dev-index
            - port-index
            - driver-details
            - res-ctxn
            - res-pid
            - res-owner
            - res-full
            - res-diag
            - res-no-query
            - res-as-events
            - res-filter
            - res-short-addrs
            - res-progress
            - res-cookie
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-qp
    -
      name: res-srq-get
      doc: Get shared receive queues.
      value: 5143
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - res-srqn
            - res-full
            - res-diag
            - res-no-query
            - res-progress
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-srqn
            - res-pdn
            - res-cqn
            - res-ctxn
            - res-type
            - res-qp
            - driver
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - res-last-attr
            - res-progress
            - res-srq-posted
      dump:
        request: *dump-request
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-srq
    -
      name: res-cm-id-get
      doc: >-
        Get the cm_ids of the RDMA connection manager. A request that names no
        device covers all cm_ids, and each row then names the cm_id's device, if
        there is one.
      value: 5131
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - port-index
            - res-cm-idn
            - res-full
            - res-diag
            - res-no-query
            - res-short-addrs
            - res-cookie
        reply:
          attributes:
            - dev-index
            - dev-name
            - port-index
            - res-cm-idn
            - res-ps
            - res-state
            - res-type
            - res-lqpn
            - res-src-addr
            - res-dst-addr
            - driver
            - res-pid
            - res-kern-name
            - res-owner
            - res-truncated
            - res-errno
            - res-creator-pid
            - res-creator-comm
            - res-diag
            - res-event
            - res-event-time
            - dev-node-type
            - ndev-index
            - ndev-name
            - res-uid
            - res-cgroup-id
            - res-age
            - res-netns-ino
            - res-cm-link-type
            - res-cm-role
            - res-cm-event
            - res-cm-status
            - res-cm-listener
            - res-cm-backlog
            - res-cm-pending
            - res-cm-phase
            - res-cm-reason
            - res-cm-accepted
            - res-cm-rejected
            - res-cm-dropped
            - res-ctxn
            - res-qp-last-state
            - res-last-attr
            - res-failures
            - res-failed-errno
            - res-failed-call
            - res-failed-reason
            - res-failed-src-addr
            - res-failed-dst-addr
            - res-cm-closed-by
            - res-cm-reject-data
            - res-label
            - res-cookie
      dump:
        request:
          attributes:
            - dev-index
            - port-index
            - res-pid
            - res-owner
            - res-full
            - res-diag
            - res-no-query
            - res-as-events
            - res-filter
            - res-short-addrs
            - res-cookie
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-cm-id
    -
      name: res-qp-get-raw
      doc: Get queue pairs in the driver's own format.
      value: 5139
      attribute-set: nldev
      flags: [admin-perm]
      do:
        request:
          attributes:
            - dev-index
            - port-index
            - res-lqpn
        reply: &raw
          attributes:
            - dev-index
            - dev-name
            - res-raw
      dump:
        request:
          attributes:
            - dev-index
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-qp
    -
      name: res-cq-get-raw
      doc: Get completion queues in the driver's own format.
      value: 5140
      attribute-set: nldev
      flags: [admin-perm]
      do:
        request:
          attributes:
            - dev-index
            - res-cqn
        reply: *raw
      dump:
        request:
          attributes:
            - dev-index
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-cq
    -
      name: res-mr-get-raw
      doc: Get memory regions in the driver's own format.
      value: 5141
      attribute-set: nldev
      flags: [admin-perm]
      do:
        request:
          attributes:
            - dev-index
            - res-mrn
        reply: *raw
      dump:
        request:
          attributes:
            - dev-index
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-mr
    -
      name: res-srq-get-raw
      doc: Get shared receive queues in the driver's own format.
      value: 5145
      attribute-set: nldev
      flags: [admin-perm]
      do:
        request:
          attributes:
            - dev-index
            - res-srqn
        reply: *raw
      dump:
        request:
          attributes:
            - dev-index
        reply:
          attributes:
            - dev-index
            - dev-name
            - res-srq
    -
      name: stat-get
      doc: >-
        Get statistics counters. stat-res selects the counters that QPs are
        bound to, or the counters of MRs. Without stat-res, get the default
        counters of a port. A lookup for QPs without stat-counter-id gets the
        counter mode of a port.
      value: 5137
      attribute-set: nldev
      do:
        request:
          attributes:
            - dev-index
            - port-index
            - stat-res
            - stat-mode
            - stat-counter-id
            - res-mrn
        reply:
          attributes:
            - dev-index
            - dev-name
            - port-index
            - stat-counter-id
            - stat-mode
            - stat-auto-mode-mask
            - stat-hwcounters
            - res-type
            - res-qp
            - res-mrn
            - res-pid
            - res-kern-name
            - res-owner
            - res-creator-pid
            - res-creator-comm
            - res-truncated
            - res-errno
      dump:
        request:
          attributes:
            - dev-index
            - port-index
            - stat-res
            - res-full
        reply:
          attributes:
            - dev-index
            - dev-name
            - stat-counter
            - res-mr
    -
      name: res-kill
      doc: >-
        Break the connection of one QP, named by dev-index and res-lqpn, or of
        one cm_id, named by res-cm-idn. The owner's handles stay valid.
      value: 5128
      attribute-set: nldev
      flags: [admin-perm]
      do:
        request:
          attributes:
            - dev-index
            - res-lqpn
            - res-cm-idn
            - res-cookie
    -
      name: monitor
      doc: >-
        Subscribe this socket to the events of the tables in res-event-tables.
        There is no multicast group to join. An empty set of tables ends the
        subscription, and gets no reply.
      value: 5148
      attribute-set: nldev
      do:
        request:
          attributes:
            - res-event-tables
            - res-skip-repeats
        reply:
          attributes:
            - res-event-tables
            - res-withheld
    -
      name: res-ctx-ntf
      doc: A context was created or destroyed, or a create in it was refused.
      value: 5142
      notify: res-ctx-get
    -
      name: res-pd-ntf
      doc: A PD was created, changed or destroyed.
      value: 5134
      notify: res-pd-get
    -
      name: res-cq-ntf
      doc: A CQ was created, changed or destroyed.
      value: 5132
      notify: res-cq-get
    -
      name: res-mr-ntf
      doc: An MR was created, changed or destroyed.
      value: 5133
      notify: res-mr-get
    -
      name: res-qp-ntf
      doc: A QP was created, changed or destroyed, or a modify was refused.
      value: 5130
      notify: res-qp-get
    -
      name: res-srq-ntf
      doc: An SRQ was created, changed or destroyed.
      value: 5143
      notify: res-srq-get
    -
      name: res-cm-id-ntf
      doc: A cm_id was created, changed or destroyed, or a call was refused.
      value: 5131
      notify: res-cm-id-get
    -
      name: port-ntf
      doc: A port went down or up, or a GID came or went.
      value: 5125
      attribute-set: nldev
      event:
        attributes:
          - res-event
          - res-event-time
          - dev-index
          - dev-name
          - port-index
          - res-link-change
          - res-gid-index
          - res-gid-type
          - res-src-addr
          - ndev-name
