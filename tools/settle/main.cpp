#include "tools/settle/commands/commands.h"

int main(int argc, char** argv) { return settle::run_program({argv + 1, argv + argc}); }
