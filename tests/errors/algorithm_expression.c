#include <heddle.h>
#include <stdlib.h>

int main(void) {
    int values[4] = {0}, total = 0;
    hd_transform(values, values, 4, x, x + rand());    // error: rand
    return (int)hd_count_if(values, 4, x, total += x); // error: total
}
