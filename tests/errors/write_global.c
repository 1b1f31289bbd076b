#include <heddle.h>

static int counter;

static void count_one(void) {
    counter++; // error: counter
}

int main(void) {
    hd_for(i, 10) count_one(); // note: count_one
}
