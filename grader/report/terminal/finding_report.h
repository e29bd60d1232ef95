/** @file finding_report.h Prints findings. */
#ifndef GPULAB_FINDING_REPORT_H
#define GPULAB_FINDING_REPORT_H

#include <stdio.h>

#include "result/findings.h"

/** Prints a finding in the style of a compiler's diagnostic, followed by an empty line. */
void finding_report_print(FILE *stream, const finding *diagnostic);

#endif
