# SPDX-License-Identifier: GPL-2.0
# Build rules of the resource tracking tests. Include this after lib.mk.
#
#   restrack_*_test.c, restrack_*_test.sh	tests
#   restrack_*_helper.c				programs that tests run
#   lib/					code that they share

PKG_CONFIG ?= pkg-config
RESTRACK_PKGS := libibverbs librdmacm libmnl

ifeq ($(shell $(PKG_CONFIG) --exists $(RESTRACK_PKGS) && echo y),y)

RESTRACK_TESTS := $(patsubst %.c,$(OUTPUT)/%,$(sort $(wildcard restrack_*_test.c)))
RESTRACK_HELPERS := $(patsubst %.c,$(OUTPUT)/%,$(wildcard restrack_*_helper.c))
RESTRACK_OBJS := $(patsubst %.c,$(OUTPUT)/%.o,$(wildcard lib/*.c))
RESTRACK_HDRS := $(wildcard lib/*.h)
RESTRACK_LIB := $(OUTPUT)/librestrack.a

RESTRACK_CFLAGS := -O2 -g -Wall -pthread -D_GNU_SOURCE= -I$(selfdir) $(KHDR_INCLUDES) \
		   $(shell $(PKG_CONFIG) --cflags $(RESTRACK_PKGS))
RESTRACK_LDLIBS := $(shell $(PKG_CONFIG) --libs $(RESTRACK_PKGS)) -ldl

TEST_GEN_PROGS += $(RESTRACK_TESTS)
TEST_GEN_FILES += $(RESTRACK_HELPERS)
TEST_PROGS += $(sort $(wildcard restrack_*_test.sh))
TEST_INCLUDES += $(wildcard lib/*.sh)
EXTRA_CLEAN += $(RESTRACK_OBJS) $(RESTRACK_LIB)

all: $(RESTRACK_TESTS) $(RESTRACK_HELPERS)

$(RESTRACK_OBJS): $(OUTPUT)/%.o: %.c $(RESTRACK_HDRS)
	$(call msg,CC,,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(RESTRACK_CFLAGS) $(CFLAGS) $(CPPFLAGS) -c $< -o $@

$(RESTRACK_LIB): $(RESTRACK_OBJS)
	$(call msg,AR,,$@)
	$(Q)$(RM) $@
	$(Q)$(AR) rcs $@ $^

$(RESTRACK_TESTS) $(RESTRACK_HELPERS): $(OUTPUT)/%: %.c $(RESTRACK_LIB) $(LOCAL_HDRS)
	$(call msg,CC,,$@)
	$(Q)$(CC) $(RESTRACK_CFLAGS) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $< \
		$(RESTRACK_LIB) $(RESTRACK_LDLIBS) $(LDLIBS) -o $@

else
$(warning The restrack tests need the development files of $(RESTRACK_PKGS): not built)
endif
