/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one header that a test program includes. It supplies main(), and these
 * fixtures, in which self->dev is a device with no user objects on it:
 *
 *	each		rxe and siw, as root and as an ordinary user
 *	both		half of those: rxe as root, siw as an ordinary user
 *	root		rxe and siw, as root
 *	rxe, siw	that driver, as root and as an ordinary user
 *	once		rxe, as root
 *
 * variant->user tells whether the test runs as an ordinary user.
 */
#ifndef RESTRACK_H
#define RESTRACK_H

#include "kselftest_harness.h"

#include "child.h"
#include "cm.h"
#include "nldev.h"
#include "objects.h"
#include "run.h"
#include "softdev.h"
#include "util.h"

/* Long enough for a missed deadline to be reported as such. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT (3 * DEADLINE_MS / 1000)

/* Few programs use every fixture. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"

FIXTURE(each) { const struct softdev *dev; };
FIXTURE_VARIANT(each) { enum softdev_type type; bool user; };
FIXTURE_VARIANT_ADD(each, rxe_root) { SOFTDEV_RXE, false };
FIXTURE_VARIANT_ADD(each, rxe_user) { SOFTDEV_RXE, true };
FIXTURE_VARIANT_ADD(each, siw_root) { SOFTDEV_SIW, false };
FIXTURE_VARIANT_ADD(each, siw_user) { SOFTDEV_SIW, true };
FIXTURE_SETUP(each) { self->dev = test_begin(variant->type, variant->user); }
FIXTURE_TEARDOWN(each) {}

FIXTURE(both) { const struct softdev *dev; };
FIXTURE_VARIANT(both) { enum softdev_type type; bool user; };
FIXTURE_VARIANT_ADD(both, rxe_root) { SOFTDEV_RXE, false };
FIXTURE_VARIANT_ADD(both, siw_user) { SOFTDEV_SIW, true };
FIXTURE_SETUP(both) { self->dev = test_begin(variant->type, variant->user); }
FIXTURE_TEARDOWN(both) {}

FIXTURE(root) { const struct softdev *dev; };
FIXTURE_VARIANT(root) { enum softdev_type type; bool user; };
FIXTURE_VARIANT_ADD(root, rxe) { SOFTDEV_RXE, false };
FIXTURE_VARIANT_ADD(root, siw) { SOFTDEV_SIW, false };
FIXTURE_SETUP(root) { self->dev = test_begin(variant->type, variant->user); }
FIXTURE_TEARDOWN(root) {}

FIXTURE(rxe) { const struct softdev *dev; };
FIXTURE_VARIANT(rxe) { enum softdev_type type; bool user; };
FIXTURE_VARIANT_ADD(rxe, root) { SOFTDEV_RXE, false };
FIXTURE_VARIANT_ADD(rxe, user) { SOFTDEV_RXE, true };
FIXTURE_SETUP(rxe) { self->dev = test_begin(variant->type, variant->user); }
FIXTURE_TEARDOWN(rxe) {}

FIXTURE(siw) { const struct softdev *dev; };
FIXTURE_VARIANT(siw) { enum softdev_type type; bool user; };
FIXTURE_VARIANT_ADD(siw, root) { SOFTDEV_SIW, false };
FIXTURE_VARIANT_ADD(siw, user) { SOFTDEV_SIW, true };
FIXTURE_SETUP(siw) { self->dev = test_begin(variant->type, variant->user); }
FIXTURE_TEARDOWN(siw) {}

FIXTURE(once) { const struct softdev *dev; };
FIXTURE_VARIANT(once) { enum softdev_type type; bool user; };
FIXTURE_VARIANT_ADD(once, rxe) { SOFTDEV_RXE, false };
FIXTURE_SETUP(once) { self->dev = test_begin(variant->type, variant->user); }
FIXTURE_TEARDOWN(once) {}

#pragma GCC diagnostic pop

int main(int argc, char **argv)
{
	return restrack_run(test_harness_run, argc, argv);
}

#endif
