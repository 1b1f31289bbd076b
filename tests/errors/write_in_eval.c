#include <heddle.h>

int main(void) {
    int calls = 0;
    int before = hd_eval(calls++); // error: calls
    return before + calls != 1;
}
