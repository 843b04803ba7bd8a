# cmake --install, and the Debian package that cpack makes of it.
include(GNUInstallDirs)

install(TARGETS settle)
if(TARGET settle_mpi)
  install(TARGETS settle_mpi DESTINATION libexec/settle)
endif()
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY tools/editors/vim/ DESTINATION ${CMAKE_INSTALL_DATADIR}/vim/vimfiles)
install(DIRECTORY tools/editors/vscode DESTINATION ${CMAKE_INSTALL_DATADIR}/settle)
# Under the prefix /usr, this is where every version of Debian's Python looks.
install(DIRECTORY tools/python/settle DESTINATION lib/python3/dist-packages COMPONENT python
  PATTERN __pycache__ EXCLUDE)

# Installs what a command prints.
function(install_output_of program arguments folder name)
  install(CODE "execute_process(COMMAND \"${program}\" ${arguments}
    OUTPUT_FILE \"${PROJECT_BINARY_DIR}/generated-${name}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/generated-${name} DESTINATION ${folder} RENAME ${name})
endfunction()
install_output_of($<TARGET_FILE:settle> "manpage" ${CMAKE_INSTALL_MANDIR}/man1 settle.1)
install_output_of($<TARGET_FILE:settle> "completion bash"
  ${CMAKE_INSTALL_DATADIR}/bash-completion/completions settle)
install_output_of(${PROJECT_SOURCE_DIR}/tools/notices "" ${CMAKE_INSTALL_DOCDIR} copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The settle project")
set(CPACK_PACKAGE_DESCRIPTION "settle checks a distributed algorithm from every configuration of a
network, and gives a proof, the exact worst case, or a counterexample.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_SETTLE_BUILD_FOLDER ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package_depends.cmake)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nauty, openmpi-bin, python3, python3-networkx, python3-pandas")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/prerm)
include(CPack)
