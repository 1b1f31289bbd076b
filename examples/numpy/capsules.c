#include "capsules.h"

// From Python's stable ABI, so that the example needs none of its headers.
PyObject *PyCapsule_New(void *pointer, const char *name, void (*destructor)(PyObject *capsule));
int PyCapsule_IsValid(PyObject *capsule, const char *name);
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
PyObject *Py_BuildValue(const char *format, ...);

// A consumer that takes the tensor over puts "used_" before the name.
static const char versioned_name[] = "dltensor_versioned", unversioned_name[] = "dltensor";

static void *contents(PyObject *capsule, const char *name) {
    return PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
}

static void delete_if_unused(PyObject *capsule) {
    struct DLManagedTensorVersioned *versioned = contents(capsule, versioned_name);
    DLManagedTensor *unversioned = contents(capsule, unversioned_name);
    if (versioned) versioned->deleter(versioned);
    if (unversioned) unversioned->deleter(unversioned);
}

static PyObject *enclose(void *tensor, const char *name) {
    return tensor ? PyCapsule_New(tensor, name, delete_if_unused) : Py_BuildValue("");
}

const struct DLManagedTensorVersioned *versioned_tensor_in(PyObject *capsule) {
    return contents(capsule, versioned_name);
}
const DLManagedTensor *unversioned_tensor_in(PyObject *capsule) { return contents(capsule, unversioned_name); }
PyObject *versioned_capsule(struct DLManagedTensorVersioned *tensor) { return enclose(tensor, versioned_name); }
PyObject *unversioned_capsule(DLManagedTensor *tensor) { return enclose(tensor, unversioned_name); }
