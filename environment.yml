# conda env create -f environment.yml && conda activate linedu && linedu
name: linedu
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.11
  - chardet>=7.4.3
  - contourpy>=1.2
  - ipykernel>=6.17.1,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*
  - ipython>=7.34
  - ipywidgets>=7.7.1,!=7.7.2,!=7.7.3,!=7.7.4,!=7.7.5,!=7.8.*,!=8.0.*
  - jupyter_client>=7.4.9
  - jupyter_core>=5.7
  - jupyter_server>=2.14
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - mistune>=3.0
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - notebook>=6.5.7,!=7.0.*,!=7.1.*
  - numpy>=2.0
  - packaging>=23.2
  - pillow>=10.3
  - psutil>=5.9
  - python-calamine>=0.6.1
  - scipy>=1.16
  - traitlets>=5.7.1
  - pip
  - pip:
      - --editable .
