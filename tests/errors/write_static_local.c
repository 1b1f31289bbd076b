#include <heddle.h>

static int next_ticket(void) {
    static int issued;
    return issued++; // error: issued
}

int main(void) { return hd_eval(next_ticket()); } // note: next_ticket
