#include <heddle.h>

static int first_of(int n) {
    int values[n];
    values[0] = 0;
    return hd_eval(values[0]); // error: values, variable-length
}

int main(void) { return first_of(3); } // note: hd_new
