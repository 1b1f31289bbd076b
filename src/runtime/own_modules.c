// The precompiled algorithms are linked with --wrap, which sends their registrations here. They are no part of the
// user's program, so they must not sway the choice of device or the warp size.
#include "descriptors.h"

void ignore_registration(const struct hd_module *module) __asm__("__wrap_hd_impl_register");
void ignore_unregistration(const struct hd_module *module) __asm__("__wrap_hd_impl_unregister");

void ignore_registration(const struct hd_module *module) { (void)module; }
void ignore_unregistration(const struct hd_module *module) { (void)module; }
