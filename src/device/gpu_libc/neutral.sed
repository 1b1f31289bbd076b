# Makes the linked library's IR independent of the two targets that its parts were compiled for.

# Attributes such as "target-cpu" and "no-builtins" would stop inlining into a kernel.
/^attributes /s/ "[^"]*"(="[^"]*")?//g

# libclc's tables leave constant memory, where lanes that read different entries take turns.
s/ addrspace\(4\)//g

# OpenCL lets a float division or square root be inexact, but the errors were measured with exact ones.
s/, !fpmath ![0-9]+//

# libclc indexes tables by conversions that may be out of range. For a constant argument, LLVM would delete the path.
s/^  %([0-9]+) = (fpto[su]i .* to (i[0-9]+))$/  %converted.\1 = \2\n  %\1 = freeze \3 %converted.\1/

/^!llvm\.(module\.flags|ident|errno\.tbaa) /d
/^!opencl\./d
