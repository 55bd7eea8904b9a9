/* SPDX-License-Identifier: BSD-3-Clause */
/* Copies of each component's PAPI_component_info_t, in the program's layout. */
#ifndef ADAPTERS_COMPONENT_INFO_H
#define ADAPTERS_COMPONENT_INFO_H

/* Programs keep the pointer and look again, so call this after whatever may start a component. */
void refresh_component_infos(void);

#endif
