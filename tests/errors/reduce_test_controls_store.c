#include <heddle.h>

static int add(int a, int b) { return a + b; }

int main(void) {
    int best = 0, sum = 0, *values = hd_new(int, 10), *where = hd_new(int, 1);
    hd_reduce(max, best) hd_for(i, 10) {
        if (values[i] > best && values[i] < 50) {
            best = values[i];
            *where = (int)i; // error: best
        }
    }
    hd_reduce_with(add, 0, sum) hd_for(i, 10) {
        sum = add(sum, values[i]);
        if (sum > 100) *where = (int)i; // error: sum
    }
    hd_reduce_with(add, 0, sum) hd_for(i, 10) sum = values[i]; // error: sum
}
