# SPDX-License-Identifier: GPL-2.0
# The front door. docs/building.md has the details.

PROJECT ?= linux iproute2
each = @set -e; for p in $(PROJECT); do scripts/$(1) $$p; done

# These reach the scripts as typed, with no $ expanded by make.
override CMD := $(value CMD)
override ARGS := $(value ARGS)
export CMD ARGS

.NOTPARALLEL:
.PHONY: help packages run test shell guest tool kernel tree generate export port series \
	quilt apply deb modules dkms source-debs rpm test-full bench stress compat coverage

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo '  STOCK=1 uses the unpatched kernel. docs/building.md lists the other settings.'

packages:
	@scripts/build/packages

# The groups of scripts/build/packages.list that a kind of target needs besides git
groups-tool = @tool
groups-export = @export
groups-kernel = @kernel
groups-deb = @tool $(if $(filter linux,$(PROJECT)),@kernel)
groups-guest = @tool @kernel @export @guest
needs-%:
	@scripts/build/packages @series $(groups-$*)

run: needs-guest ## Build, boot, break three things and ask what is wrong
	@scripts/guest/run

test: packages ## Run the tests and static checks, or ONLY='name ...'
	@tests/run

shell: needs-guest ## Give a shell in the guest, with rxe0 and siw0 up
	@FLAVOR=$${FLAVOR:-$$(scripts/build/flavor)} scripts/guest/in-guest shell

guest: needs-guest ## Run CMD='...' in the guest
	@scripts/guest/in-guest guest "$${CMD:?give the command as CMD=...}"

tool: needs-tool ## Build out/bin/rdma, or with STATIC=1 one file for any distribution
	@scripts/build/tool

kernel: needs-kernel ## Build the kernel without booting it
	@scripts/build/kernel

tree: needs-series ## Make or update the work trees in tree/, with the series as commits
	$(call each,series/tree)

generate: needs-export ## Rewrite what comes from the netlink spec, in the work trees and in tests/tool
	@scripts/generate

export: needs-export ## Write the work trees' commits back to this repository
	$(call each,series/export)

port: needs-export ## Rebuild the series on a base where it no longer applies
	$(call each,series/port)

series: needs-series ## Write the patches and cover letters to out/series
	$(call each,series/post)

quilt: needs-series ## Write both series for quilt to out/quilt
	$(call each,series/quilt)

apply: needs-series ## Apply the series to your own tree, KERNEL_SRC=dir
	@scripts/series/apply

deb: needs-deb ## Build Debian packages into out/deb; CONFIG=file is the kernel's configuration
	$(if $(filter linux,$(PROJECT)),@scripts/package/kernel)
	$(if $(filter iproute2,$(PROJECT)),@scripts/package/tool)

modules: needs-series ## Package our modules for Debian's own kernel, or KERNEL_RELEASE=, into out/deb
	@scripts/modules/deb

dkms: needs-series ## Package the series for DKMS, into out/deb
	@scripts/package/dkms

source-debs: needs-series ## Write Debian source packages of the tool and for DKMS to out/source
	@export DEB_BUILD=source DEB_DIR=$${DEB_DIR:-out/source}; scripts/package/tool && scripts/package/dkms

rpm: needs-series ## Build the tool's source and binary RPM into out/rpm
	@scripts/package/rpm

test-full: packages ## Run the slow build checks on both bases, and boot the packages
	@tests/run-full

bench: packages ## Measure the stock and the patched kernel
	@scripts/bench/run

stress: packages ## Check rows and events under load and races, or PHASE='load kasan kcsan'
	@tests/kernel/stress/run

compat: packages ## Run rdma-core's tests, perftest and NVMe-oF on the stock and the patched kernel
	@tests/stock/compat/run

coverage: packages ## Measure which lines of our kernel files the tests run
	@tests/kernel/coverage/run
