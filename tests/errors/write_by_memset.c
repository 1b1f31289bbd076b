#include <heddle.h>
#include <string.h>

int main(void) {
    char text[16] = "text";
    hd_for(i, 1) memset(text, 0, sizeof text); // error: text
    return text[0];
}
