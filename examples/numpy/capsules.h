// Python passes a DLPack tensor in a capsule, whose name tells the kind of tensor. These need Python's lock.
#ifndef CAPSULES_H
#define CAPSULES_H

#include <heddle/dlpack.h>

typedef struct PyObject PyObject;

// NULL if the capsule holds another kind. The tensor is only borrowed, and lives as long as the capsule.
const struct DLManagedTensorVersioned *versioned_tensor_in(PyObject *capsule);
const DLManagedTensor *unversioned_tensor_in(PyObject *capsule);

// A capsule that deletes the tensor unless a consumer takes it over. Python's None if the tensor is NULL.
PyObject *versioned_capsule(struct DLManagedTensorVersioned *tensor);
PyObject *unversioned_capsule(DLManagedTensor *tensor);

#endif
