! SPDX-License-Identifier: BSD-3-Clause
! Counts the page faults of filling 16 MiB, through PAPI's Fortran interface.
program fortran_faults
  implicit none
  include 'f90papi.h'
  character(len=40) :: names(2) = [character(len=40) :: 'page-faults', 'perf::MINOR-FAULTS']
  integer(kind=1), allocatable, volatile :: memory(:)
  integer(kind=8) :: values(2)
  integer :: set = PAPI_NULL, status = PAPI_VER_CURRENT, i

  call PAPIF_library_init(status)
  if (status /= PAPI_VER_CURRENT) error stop 'PAPIF_library_init'
  call PAPIF_create_eventset(set, status)
  do i = 1, size(names)
    call PAPIF_add_named_event(set, names(i), status)
    if (status /= PAPI_OK) error stop 'PAPIF_add_named_event'
  end do

  allocate (memory(16*1024*1024))
  call PAPIF_start(set, status)
  if (status /= PAPI_OK) error stop 'PAPIF_start'
  memory = 1
  call PAPIF_stop(set, values, status)
  if (status /= PAPI_OK) error stop 'PAPIF_stop'
  print '(a, i0)', (names(i), values(i), i = 1, size(names))
end program fortran_faults
