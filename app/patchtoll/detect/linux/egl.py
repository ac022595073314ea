"""Asking the graphics driver what it is, with no window. Only for a child process."""

import ctypes
import os
from ctypes import c_void_p

_PLATFORM_X11, _PLATFORM_WAYLAND, _OPENGL_API = 0x31D5, 0x31D8, 0x30A2
_GL_RENDERER, _GL_VERSION = 0x1F01, 0x1F02


def renderer_and_version() -> str:
    """On two lines."""
    egl = ctypes.CDLL("libEGL.so.1")
    for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
        function.restype = c_void_p
    platform = _PLATFORM_WAYLAND if os.environ.get("WAYLAND_DISPLAY") else _PLATFORM_X11
    display = c_void_p(egl.eglGetPlatformDisplay(platform, None, None))
    if not (egl.eglInitialize(display, None, None) and egl.eglBindAPI(_OPENGL_API)):
        return ""
    context = c_void_p(egl.eglCreateContext(display, None, None, None))
    if not (context and egl.eglMakeCurrent(display, None, None, context)):
        return ""
    text = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_uint)(egl.eglGetProcAddress(b"glGetString"))
    return "\n".join(text(name).decode() for name in (_GL_RENDERER, _GL_VERSION))
