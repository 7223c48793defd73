# SPDX-License-Identifier: GPL-2.0
# "make rpm" fills in the words between @ signs.

Name:           iproute-rdma-restrack
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Tool that says what is wrong with RDMA on a host
License:        GPL-2.0-only
Group:          Applications/System
Packager:       @MAINTAINER@
URL:            https://wiki.linuxfoundation.org/networking/iproute2
Source0:        iproute2.tar.gz
Source1:        CHANGELOG.md
Patch0:         restrack.patch

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(json-c)
BuildRequires:  pkgconfig(libmnl)

%description
The rdma command of iproute2, with the resource tracking patches. It is
installed as restrack-rdma, beside the rdma of the distribution.

%prep
%autosetup -n iproute2 -p1
cp -p %{SOURCE1} .

%build
export CFLAGS="%{optflags} -fPIE" LDFLAGS="%{?build_ldflags} -pie"
./configure
%make_build SUBDIRS='lib rdma' RESTRACK_COMMIT=@COMMIT@

%install
install -D rdma/rdma %{buildroot}%{_bindir}/restrack-rdma
install -Dm644 -t %{buildroot}%{_mandir}/man8 man/man8/rdma-resource-*.8
install -m644 man/man8/rdma-resource.8 %{buildroot}%{_mandir}/man8/restrack-rdma.8

%check
rdma/rdma resource show qp help >/dev/null

%files
%license COPYING
%doc CHANGELOG.md
%{_bindir}/restrack-rdma
%{_mandir}/man8/*.8*

%changelog
* @DATE@ @MAINTAINER@ - @VERSION@-1
- Build commit @COMMIT@.
