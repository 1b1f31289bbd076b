#include <heddle.h>

static _Thread_local int state;

static int current(void) {
    return state; // error: state, _Thread_local
}

int main(void) { return hd_eval(current()); } // note: current
