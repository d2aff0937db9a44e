"""A real GTK application, named by its argument. Each line of input, "NUMBER TITLE", gives that
window its title and the focus. Run by desktop.py."""

import ctypes
import os
import select
import sys

gtk = ctypes.CDLL(sys.argv[1])
gtk.gtk_window_new.restype = ctypes.c_void_p
gtk.g_set_prgname(sys.argv[2].encode())
gtk.gtk_init(None, None)
windows = {}
while True:
    while gtk.gtk_events_pending():
        gtk.gtk_main_iteration()
    if not select.select([0], [], [], 0)[0]:
        # GTK does not watch our input, so a source that ends itself wakes the loop for it.
        waker = gtk.g_unix_fd_add(0, 1, ctypes.cast(gtk.gtk_false, ctypes.c_void_p), None)
        gtk.gtk_main_iteration()
        if gtk.g_main_context_find_source_by_id(None, waker):
            gtk.g_source_remove(waker)
        continue
    lines = os.read(0, 65536).splitlines()
    if not lines:
        break
    for line in lines:
        number, title = line.split(b" ", 1)
        if number not in windows:
            windows[number] = ctypes.c_void_p(gtk.gtk_window_new(0))
        gtk.gtk_window_set_title(windows[number], title)
        gtk.gtk_widget_show_now(windows[number])
        gtk.gtk_window_present(windows[number])
