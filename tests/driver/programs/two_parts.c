// Calls two builds of part.c.
#include <stdio.h>

long first_part(void), second_part(void);

int main(void) { printf("%ld %ld\n", first_part(), second_part()); }
