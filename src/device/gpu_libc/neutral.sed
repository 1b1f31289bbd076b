# Makes the linked library's IR independent of the two targets that its parts were compiled for.

# Attributes such as "target-cpu" and "no-builtins" would stop inlining into a kernel.
/^attributes /s/ "[^"]*"(="[^"]*")?//g

# libclc's tables leave constant memory, where lanes that read different entries take turns.
s/ addrspace\(4\)//g

# OpenCL lets a float division or square root be inexact, but the errors were measured with exact ones.
s/, !fpmath ![0-9]+//

/^!llvm\.(module\.flags|ident|errno\.tbaa) /d
/^!opencl\./d
