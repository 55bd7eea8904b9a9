! SPDX-License-Identifier: BSD-3-Clause
! Counts the page faults of filling a new array, through PAPI's Fortran interface.
program faults_fortran
   implicit none
#include "f90papi.h"
   ! 1 MiB, which is too little for a huge page.
   integer, parameter :: bytes = 2**20
   integer(kind=1), allocatable, volatile :: array(:)
   integer(kind=8) :: faults(1)
   integer :: set, status

   status = PAPI_VER_CURRENT
   call PAPIF_library_init(status)
   if (status /= PAPI_VER_CURRENT) error stop 'built for another version of PAPI'

   set = PAPI_NULL
   call PAPIF_create_eventset(set, status)
   call check(status)
   call PAPIF_add_named_event(set, 'page-faults', status)
   call check(status)

   allocate (array(bytes))
   call PAPIF_start(set, status)
   call check(status)
   array = 1
   call PAPIF_stop(set, faults, status)
   call check(status)

   print '(i0, a, i0, a)', bytes, ' bytes, ', faults(1), ' faults'
   call PAPIF_shutdown()

contains

   subroutine check(code)
      integer, intent(in) :: code

      if (code == PAPI_OK) return
      call PAPIF_perror('PAPI')
      error stop
   end subroutine check

end program faults_fortran
