#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What lasts after an incident: the log, the metrics up to an alert, and snapshots.
# lab: FLAVOR=debian BOOT=aftermath
# needs: scripts/build/daemons
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

LOG=/var/log/rdma/findings.jsonl
TOOL=/repo/packaging/tool

# As its unit runs it, with no more than its capabilities
record() {
	local command caps
	read -ra command < <(sed -n 's|^ExecStart=/usr/bin/rdma ||p' $TOOL/rdma-findings.service)
	caps=$(sed -n '/^CapabilityBoundingSet=/{s/.*=//; s/CAP_/+/g; s/ /,/gp}' $TOOL/rdma-findings.service)
	rm -rf /var/log/rdma
	mkdir -p /var/log /run/rdma-findings
	READER=(setpriv --bounding-set "-all,${caps,,}")
	monitor "${command[@]}"
	READER=()
}

knock() { timeout 60 rping -c -a "${IP[rxe0]}" -p "$1" || true; }

dead_job_is_explained() {
	record
	(in_job "${AS_USER[@]}" ibv_rc_pingpong -d rxe0 -g 0 -r 9999999) || true
	await test -s $LOG
	none res check
	run res check since 1h job "slurm/$checks" uid 1000
	[[ $STATUS = 2 && $OUT = 20*create-refused*ibv_rc_pingpong* ]]
	none res check since 1h job slurm/9999
	none res check since 1ms

	cp $TOOL/logrotate /tmp/logrotate
	logrotate -f -s /tmp/rotated /tmp/logrotate
	knock 7174
	await test -s $LOG
	run -j res check since 1h
	holds 'map(.kind) == ["create-refused", "connect-failed"]' <<<"$OUT"
	quiet
	cp $LOG /out/findings.jsonl
}

no_log_is_an_error() {
	rm -rf /var/log/rdma
	refused 'Is "rdma resource record" running' res check since 1h
}

resident() { awk '/^RssAnon/ { print $2 }' "/proc/$MONITOR/status"; }

# Each name is another program, and so makes another line.
storm() {
	local i steps=()
	for i in $(seq "$1" "$2"); do steps+=(name "p$i" knock "${IP[siw0]}" 7999 1); done
	start "${steps[@]}"
	await is_waiting "$MONITOR"
}

# The recorder keeps at most 2,048 findings, of about 1.3 KB each. All of them would take 8 MB.
storm_is_summarised() {
	local before first
	ulimit -n 8192
	record
	before=$(resident)
	for first in $(seq 1 1000 6000); do storm "$first" $((first + 999)); done
	echo "resident: $before kB, then $(resident) kB"
	(($(resident) - before < 4500))
	quiet
	jq -sc 'group_by(.kind) | map([.[0].kind, length, (map(.count) | add)])' $LOG
	jq -s . $LOG | holds 'length < 150 and any(.kind == "storm") and (map(.count) | add) == 6000'
}

prometheus_has() {
	/bb/wget -qO- "http://127.0.0.1:9090/api/v1/$1" 2>/dev/null | grep -E "$2" >/dev/null
}

alert_fires() {
	record
	mkdir /tmp/textfiles
	cat >/tmp/prometheus.yml <<-END
		global: { scrape_interval: 2s, evaluation_interval: 2s }
		rule_files: [$TOOL/rdma-alerts.yml]
		scrape_configs: [{ job_name: node, static_configs: [{ targets: ["127.0.0.1:9100"] }] }]
	END
	$TOOL/write-metrics /tmp/textfiles/rdma.prom
	spawn prometheus-node-exporter --web.listen-address 127.0.0.1:9100 --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory /tmp/textfiles
	spawn prometheus --web.listen-address 127.0.0.1:9090 --config.file /tmp/prometheus.yml \
		--storage.tsdb.path /tmp/tsdb
	await prometheus_has 'query?query=rdma_findings_total' qp-failed
	prometheus_has alerts '"alerts":\[\]'

	start open rxe0 buffer 4096 lose-peer 192.0.2.9
	await test -s $LOG
	$TOOL/write-metrics /tmp/textfiles/rdma.prom
	await prometheus_has alerts "RdmaProblem.*qp-failed in slurm/$checks\"},\"state\":\"firing"
	await prometheus_has alerts RdmaFailure
	prometheus_has 'query?query=rdma_pinned_bytes' "slurm/$checks"
}

# save HOST DEV: a snapshot of one end of the wire, as if that were a host
save() { unshare -u sh -c "hostname $1; $RDMA res save dev $2" >"/tmp/hosts/$1"; }

both_ends() {
	mkdir -p /tmp/hosts
	save far rxeB
	save near rxeA
	run --from /tmp/hosts res check "$@"
}

is_old() { count_is 2 res show qp comm ib_write_bw age 5s-; }

ends_are_joined() {
	start name trainer open siw0 objects orphan loader
	busy rxeB rxeA
	await is_old
	"$RDMA" res save >/out/snapshot.jsonl
	both_ends
	[[ $STATUS = 0 && -z $OUT$ERR ]]

	kill -KILL "$SERVER"
	await is_gone "$SERVER"
	both_ends kind peer-missing
	[[ $OUT = *"near  slurm/$checks  ib_write_bw/$CLIENT"*'Its peer on far has gone'* ]]
}

# In systemd's hybrid mode, only a v1 hierarchy has the job. Slurm takes the freezer, but any
# controller will do, and each kernel of the lab has this one.
hybrid_cgroups() {
	local job=/tmp/v1/slurm/uid_0/job_88
	mkdir -p /tmp/v1 /sys/fs/cgroup/system.slice/slurmd.service
	/bb/mount -t cgroup -o rdma v1 /tmp/v1
	mkdir -p $job/step_0
	WRAP=(sh -c "echo \$\$ | tee $job/step_0/cgroup.procs /sys/fs/cgroup/system.slice/slurmd.service/cgroup.procs >/dev/null; exec \"\$@\"" sh)
	start open rxe0 objects
	start open rxe0 objects orphan loader
	json 'map([.job, .ctx, .leaked]) == [["slurm/88", 2, 1]]' res show usage by job,dev job slurm
}

lay_wire
incident "the log explains a job that has died, also after logrotate" dead_job_is_explained
incident "a log that is missing is an error" no_log_is_an_error
incident "a storm is summarised, in flat memory" storm_is_summarised
incident "Prometheus fires the alerts for a failed QP" alert_fires
incident "snapshots join the two ends of perftest" ends_are_joined
incident "a job is found on hybrid cgroups" hybrid_cgroups
finish
