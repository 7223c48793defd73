# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Each Debian package is built by debhelper, from a source tree that is put together in $SOURCE.

PACKAGING=$REPO/packaging
MAINTAINER='RDMA resource tracking series <restrack@example.org>'
RELEASE=$("$SCRIPTS/package/release" version)
SOURCE_DATE_EPOCH=$("$SCRIPTS/package/release" time)
export SOURCE_DATE_EPOCH
umask 022
"$SCRIPTS/build/packages" @package

# begin_source NAME VERSION KIND: start $SOURCE, with the files of packaging/KIND/debian.
begin_source() {
	SOURCE=$TMP/build/$1
	mkdir -p "$SOURCE"
	cp -r "$PACKAGING/$3/debian" "$SOURCE"
	cp "$PACKAGING/copyright" "$REPO/CHANGELOG.md" "$SOURCE/debian"
	sed -i "s/@NAME@/$1/; s/@MAINTAINER@/$MAINTAINER/" "$SOURCE/debian/control"
	cat >"$SOURCE/debian/changelog" <<-END
		$1 ($2) unstable; urgency=medium

		  * Build commit $("$SCRIPTS/package/release" commit). changelog.gz says what to know when upgrading.

		 -- $MAINTAINER  $(date -uRd "@$SOURCE_DATE_EPOCH")
	END
}

# add_command NAME: put rdma-restrack in $SOURCE/root, with the directories of its links.
add_command() {
	local root=$SOURCE/root
	mkdir -p "$root"/usr/{sbin,lib/{"$1",systemd/system},share/{initramfs-tools/hooks,man/man8}}
	cp "$PACKAGING"/command/* "$root/usr/lib/$1"
	gzip -9n "$root/usr/lib/$1/rdma-restrack.8"
	install -Dm644 "$REPO/docs/installing.md" -t "$root/usr/share/doc/$1"
	cp "$PACKAGING/maintainer/rules" "$SOURCE/debian"
	echo 'activate-noawait update-initramfs' >>"$SOURCE/debian/triggers"
}

# maintainer_script NAME SETTINGS PART...: the parts are files in packaging/.
maintainer_script() {
	{
		printf '#!/bin/bash\nset -e\n%s\n' "$2"
		(cd "$PACKAGING" && cat "${@:3}")
		echo '#DEBHELPER#'
	} >"$SOURCE/debian/$1"
}

# Of several packages that have the command, that of the latest commit serves it.
priority() { echo "PRIORITY=$((SOURCE_DATE_EPOCH / 10))"; }

# build_source DIR [OPTION...]: build $SOURCE into DIR. With DEB_BUILD=source, its source package.
build_source() {
	local name=${SOURCE##*/} file
	chmod -R u+w,go-w,a+rX "$SOURCE"
	find "$SOURCE" -exec touch -hd "@$SOURCE_DATE_EPOCH" {} +
	logged deb "building $name" env -C "$SOURCE" DEB_BUILD_OPTIONS="noautodbgsym parallel=$JOBS" \
		dpkg-buildpackage --build="${DEB_BUILD:-binary}" --no-sign --no-pre-clean -d "${@:2}"
	mkdir -p "$1"
	rm -f "$1/$name"_*
	for file in "$TMP"/build/*.{deb,dsc,tar.*}; do
		[[ $file != *.orig.* || ${DEB_BUILD:-} = source ]] || continue
		mv "$file" "$1"
		say "${1#"$REPO"/}/${file##*/}"
	done
}

# pack_iproute2 FILE: upstream's source, as the same bytes each time. Call project first.
pack_iproute2() { src archive --prefix=iproute2/ base | gzip -n >"$1"; }

iproute2_version() { src show base:include/version.h | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1; }
